//! A chapter as its reader sees it. Word counts and every export use this one parser.
//!
//! Chapters are Markdown as novelists and models type it, which a CommonMark parser misreads: it
//! takes an indent for code, `他**的` twice in a line for bold, and `**“走”**他说` for plain text.

mod blocks;
mod emphasis;
mod inline;
mod ruby;
#[cfg(test)]
mod tests;
mod writing;

use enumset::{EnumSet, EnumSetType};

pub use blocks::{is_scene_break, read};
pub use writing::to_markdown;

use super::{Language, without_invisible};

#[derive(Debug, EnumSetType)]
pub enum Emphasis {
    Bold,
    Italic,
    Struck,
}

impl Emphasis {
    pub fn of_tag(html_tag: &str) -> Option<Self> {
        match html_tag {
            "b" | "strong" => Some(Self::Bold),
            "i" | "em" | "cite" | "dfn" => Some(Self::Italic),
            "s" | "del" | "strike" => Some(Self::Struck),
            _ => None,
        }
    }
}

/// What is set above or beside the characters of a run.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruby {
    /// `has_bar` is whether `｜` marks where the base starts.
    Reading { reading: String, has_bar: bool },
    /// Emphasis dots, typed as `《《text》》`.
    Dots,
}

/// A stretch of text with one format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub text: String,
    pub emphasis: EnumSet<Emphasis>,
    pub ruby: Option<Ruby>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Prose,
    Heading,
    Quote,
    /// It starts with a bullet and a space.
    Item,
    /// Its text is the marks as they were typed.
    SceneBreak,
}

/// A line that shows something.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: Kind,
    /// The blank lines before it.
    pub gap: usize,
    pub runs: Vec<Run>,
}

impl Run {
    pub fn new(text: impl Into<String>, emphasis: EnumSet<Emphasis>) -> Self {
        Self { text: text.into(), emphasis, ruby: None }
    }

    /// Its text, with ruby in the notation that publishing sites read.
    pub fn typed(&self) -> String {
        let text = &self.text;
        match &self.ruby {
            None => text.clone(),
            Some(Ruby::Dots) => format!("《《{text}》》"),
            Some(Ruby::Reading { reading, has_bar: true }) => format!("｜{text}《{reading}》"),
            Some(Ruby::Reading { reading, has_bar: false }) => format!("{text}《{reading}》"),
        }
    }
}

/// Adds `run`, as part of the last one if they look alike.
pub fn append(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        _ if run.text.is_empty() => {}
        Some(last)
            if last.emphasis == run.emphasis && last.ruby.is_none() && run.ruby.is_none() =>
        {
            last.text += &run.text;
        }
        _ => runs.push(run),
    }
}

/// Adds `base` as one run with its reading. It gets a bar unless its start is clear without one.
pub fn append_ruby(runs: &mut Vec<Run>, base: &[Run], reading: &str) {
    let text = shown(base);
    let emphasis = base.first().map_or(EnumSet::new(), |run| run.emphasis);
    let before = runs.last().filter(|last| last.ruby.is_none()).map_or("", |last| &last.text);
    let has_bar = ruby::needs_bar(before, &text, reading);
    let ruby =
        (!reading.is_empty()).then(|| Ruby::Reading { reading: reading.to_owned(), has_bar });
    append(runs, Run { text, emphasis, ruby });
}

/// The characters on the line, without readings.
pub fn shown(runs: &[Run]) -> String {
    runs.iter().map(|run| run.text.as_str()).collect()
}

/// The text for a publishing site: no marks but those of ruby.
pub fn typed(runs: &[Run]) -> String {
    runs.iter().map(Run::typed).collect()
}

/// The runs of a single line with no block markup, such as a title.
pub fn read_inline(text: &str, language: Language) -> Vec<Run> {
    let text = without_invisible(text);
    let context = inline::Context::new(&text, language == Language::Japanese);
    emphasis::Depths::default().runs(inline::tokens(&text, &context)).concat()
}
