//! Formatted paragraphs and what is drawn between them, and the Markdown lines that they become.

use std::collections::HashMap;

use enumset::EnumSet;

use crate::manuscript::Result;
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::lines::{Line, Mark, Paragraphs, check_count};
use crate::manuscript::omissions::Omissions;
use crate::manuscript::typography::{is_in_capitals, is_title_like};
use crate::text::markup::{Emphasis, Run, append, shown, to_markdown, typed};
use crate::text::{name_key, without_invisible};

const SCENE_BREAK: &str = "* * *";
/// In paragraphs.
const MAX_TITLE_PAGE: usize = 8;

/// A line break within it is `\n`.
#[derive(Default)]
pub struct Paragraph {
    pub runs: Vec<Run>,
    pub mark: Mark,
    /// It follows the last with no blank line.
    pub is_tight: bool,
    /// It is the large first letter of the next.
    pub is_drop_cap: bool,
    /// How many empty paragraphs stand before it.
    pub gap: usize,
    pub drawn_above: Option<Drawing>,
}

/// Something drawn between two paragraphs, which may be a scene break.
#[derive(Clone)]
pub enum Drawing {
    Rule,
    /// A picture that is named or shaped as an ornament.
    Ornament,
    /// Any other picture, by its source. One that recurs between paragraphs is an ornament too.
    Picture(String),
}

/// The paragraphs of an HTML page or a Word document.
#[derive(Default)]
pub struct Page {
    paragraphs: Vec<Paragraph>,
    gap: usize,
    drawing: Option<Drawing>,
}

/// Turns digits into superscripts, so that they do not merge with what is before them: 12¹, m².
pub fn raised(text: &str) -> String {
    let raise = |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c.to_digit(10)? as usize);
    text.chars().map(|c| raise(c).unwrap_or(c)).collect()
}

/// Whether a class, a style or a file is named as a scene break.
pub fn names_a_break(name: &str) -> bool {
    const WORDS: &str = "scenebreak scenechange sectionbreak spacebreak separator divider ornament \
        fleuron dinkus asterism horizontalline horizontalrule 分割 分隔 区切";
    let key = name_key(name).replace(['-', '_'], "");
    ["break", "sb", "tb", "hr", "transition"].contains(&key.as_str())
        || WORDS.split_whitespace().any(|word| key.contains(word))
}

/// A first letter, with any quotation mark before it.
pub fn is_initial(text: &str) -> bool {
    let mut letters = text.trim().trim_start_matches(['“', '‘', '"', '\'']).chars();
    letters.next().is_some_and(char::is_uppercase) && letters.next().is_none()
}

impl Paragraph {
    pub fn is_blank(&self) -> bool {
        self.runs.iter().all(|run| run.text.trim().is_empty())
    }

    fn heading(&self) -> Option<Heading> {
        match self.mark {
            Mark::Level(level) => Heading::read(&typed(&self.runs), Some(level)),
            _ => Heading::read(&typed(&self.runs), None).filter(Heading::is_clear),
        }
    }

    /// Whether it is neither a heading nor a typed scene break.
    fn is_prose(&self, allows_bare_number: bool) -> bool {
        let is_number =
            |found: Heading| self.mark == Mark::None && matches!(found.style, Style::Bare(..));
        self.runs.iter().any(|run| run.text.contains(|c: char| c.is_alphanumeric() || c == '…'))
            && self.heading().is_none_or(|found| allows_bare_number && is_number(found))
    }

    fn is_drop_cap_of(&self, next: &Self) -> bool {
        let continues_word = || shown(&next.runs).starts_with(char::is_lowercase);
        (&self.mark, &next.mark) == (&Mark::None, &Mark::None)
            && (self.is_drop_cap || is_initial(&shown(&self.runs)) && continues_word())
    }

    /// A drop cap is often bold, though its word is not.
    fn unbold_drop_cap(&mut self) {
        if let [first, next, ..] = &mut self.runs[..]
            && is_initial(&first.text)
            && next.text.starts_with(char::is_alphabetic)
            && !first.text.ends_with(' ')
        {
            first.emphasis = next.emphasis;
        }
    }

    /// Headings lose their emphasis, so that they are still found. So does a bold line that
    /// `may_be_title`.
    fn markdown(&self, usual: EnumSet<Emphasis>, may_be_title: bool) -> String {
        let mut lines = Vec::new();
        let mut line = Vec::new();
        for run in &self.runs {
            for (index, text) in run.text.split('\n').enumerate() {
                if index > 0 {
                    lines.push(std::mem::take(&mut line));
                }
                let part = Run { ruby: run.ruby.clone(), ..Run::new(text, run.emphasis - usual) };
                append(&mut line, part);
            }
        }
        let written = lines.iter().chain([&line]).map(|runs| {
            let plain = typed(runs);
            let is_bold =
                |run: &Run| run.emphasis.contains(Emphasis::Bold) || run.text.trim().is_empty();
            let is_plain = self.mark != Mark::None
                || runs.iter().all(|run| run.emphasis.is_empty())
                || (may_be_title && runs.iter().all(is_bold) && is_title_like(&plain))
                || Heading::read(&plain, None).is_some_and(|found| {
                    found.is_clear() || runs.iter().all(is_bold) && found.style == Style::Chapter
                });
            if is_plain { plain } else { to_markdown(runs) }
        });
        written.collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
    }
}

impl Page {
    pub fn len(&self) -> usize {
        self.paragraphs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.paragraphs.is_empty()
    }

    pub fn draw(&mut self, drawing: Drawing) {
        if self.drawing.is_none() || !matches!(drawing, Drawing::Picture(_)) {
            self.drawing = Some(drawing);
        }
    }

    pub fn push(&mut self, mut paragraph: Paragraph) -> Result<()> {
        for run in &mut paragraph.runs {
            run.text = without_invisible(&run.text).into_owned();
        }
        if paragraph.is_blank() {
            self.gap += 1;
            return Ok(());
        }
        paragraph.gap = std::mem::take(&mut self.gap);
        paragraph.drawn_above = self.drawing.take();
        if let Some(mut initial) = self.paragraphs.pop_if(|last| last.is_drop_cap_of(&paragraph)) {
            let emphasis = paragraph.runs.first().map_or(EnumSet::new(), |run| run.emphasis);
            initial.runs.iter_mut().for_each(|run| run.emphasis = emphasis);
            initial.runs.append(&mut paragraph.runs);
            paragraph = Paragraph { is_drop_cap: false, ..initial };
        }
        paragraph.unbold_drop_cap();
        self.paragraphs.push(paragraph);
        check_count(self.paragraphs.len())
    }

    pub fn append(&mut self, other: Self) -> Result<()> {
        self.paragraphs.extend(other.paragraphs);
        check_count(self.paragraphs.len())
    }

    /// Whether a numbered chapter starts at or after paragraph `start`, with prose under its heading.
    pub fn has_chapter_from(&self, start: usize) -> bool {
        self.paragraphs[start..].windows(2).any(|pair| {
            pair[0].heading().is_some_and(|found| found.number.is_some())
                && pair[1].is_prose(false)
                && !is_title_like(&shown(&pair[1].runs))
        })
    }

    /// Whether it has only the book's title and short lines such as the author's name.
    pub fn is_title_page(&self, title: &str) -> bool {
        let mut lines = self.paragraphs.iter().map(|paragraph| shown(&paragraph.runs));
        self.paragraphs.len() <= MAX_TITLE_PAGE
            && lines.next().is_some_and(|first| name_key(&first) == name_key(title))
            && lines.all(|line| is_title_like(&line))
    }

    pub fn split_off(&mut self, start: usize) -> Self {
        Self { paragraphs: self.paragraphs.split_off(start), ..Self::default() }
    }

    /// Gives the paragraphs from `start` on a heading, unless they have one.
    pub fn head_with(&mut self, label: &str, start: usize) {
        let is_heading = |paragraph: &Paragraph| {
            let is_clear = |line| Heading::read(line, None).is_some_and(|found| found.is_clear());
            paragraph.mark != Mark::None || typed(&paragraph.runs).lines().take(3).any(is_clear)
        };
        let is_headed = self.paragraphs.iter().skip(start).take(3).any(is_heading);
        match self.paragraphs.get_mut(start) {
            Some(first)
                if name_key(&shown(&first.runs)) == name_key(label) && first.mark == Mark::None =>
            {
                first.mark = Mark::Level(1);
            }
            Some(_) if !is_headed => {
                let runs = vec![Run::new(label, EnumSet::new())];
                let heading = Paragraph { runs, mark: Mark::Level(1), ..Paragraph::default() };
                self.paragraphs.insert(start, heading);
            }
            _ => {}
        }
    }

    /// Emphasis that nearly all the text has. It is just the typeface, so it is dropped.
    fn usual_emphasis(&self) -> EnumSet<Emphasis> {
        let length = |kinds: EnumSet<Emphasis>| -> usize {
            let prose = self.paragraphs.iter().filter(|paragraph| paragraph.mark == Mark::None);
            let runs = prose.flat_map(|paragraph| &paragraph.runs);
            runs.filter(|run| run.emphasis.is_superset(kinds)).map(|run| run.text.len()).sum()
        };
        let all = length(EnumSet::new());
        let is_usual = |kind: &Emphasis| all > 2000 && length((*kind).into()) * 20 > all * 19;
        EnumSet::all().iter().filter(is_usual).collect()
    }

    /// The drawing above a paragraph, unless it only decorates a heading.
    fn between_scenes(&self, index: usize) -> Option<&Drawing> {
        let above = self.paragraphs.get(index.checked_sub(1)?)?;
        let below = &self.paragraphs[index];
        below.drawn_above.as_ref().filter(|_| above.is_prose(true) && below.is_prose(false))
    }

    pub fn into_lines(self, omissions: &mut Omissions) -> Result<Vec<Line<'static>>> {
        let mut uses = HashMap::<&str, usize>::new();
        for paragraph in &self.paragraphs {
            if let Some(Drawing::Picture(source)) = &paragraph.drawn_above {
                *uses.entry(source).or_default() += 1;
            }
        }
        // Where empty paragraphs are rare, each is a pause that its author meant.
        let gaps = self.paragraphs.iter().filter(|paragraph| paragraph.gap > 0).count();
        let keeps_gaps = gaps * 4 < self.paragraphs.len().saturating_sub(1);
        let usual = self.usual_emphasis();
        let mut lines = Paragraphs::default();
        let mut may_be_title = true;
        for (index, paragraph) in self.paragraphs.iter().enumerate() {
            let drawing = self.between_scenes(index).filter(|drawing| match drawing {
                Drawing::Picture(source) => {
                    !source.is_empty() && uses.get(source.as_str()) > Some(&1)
                }
                Drawing::Rule | Drawing::Ornament => true,
            });
            if let Some(drawing) = drawing {
                let was_picture = !matches!(drawing, Drawing::Rule);
                omissions.pictures = omissions.pictures.saturating_sub(was_picture.into());
                lines.push(SCENE_BREAK, &Mark::None, false)?;
            } else {
                let is_pause = keeps_gaps
                    && paragraph.gap == 1
                    && index > 0
                    && paragraph.is_prose(false)
                    && self.paragraphs[index - 1].is_prose(false);
                for _ in 0..paragraph.gap + usize::from(is_pause) {
                    lines.push("", &Mark::None, false)?;
                }
            }
            let is_tight = paragraph.is_tight && drawing.is_none();
            may_be_title |= paragraph.gap > 1 && is_in_capitals(&shown(&paragraph.runs));
            lines.push(&paragraph.markdown(usual, may_be_title), &paragraph.mark, is_tight)?;
            may_be_title = paragraph.heading().is_some_and(|found| found.title.is_empty());
        }
        Ok(lines.lines)
    }
}
