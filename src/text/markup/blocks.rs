//! Markup that takes a whole line or starts one, and comments, which may span several lines.

use std::borrow::Cow;

use enumset::EnumSet;

use super::emphasis::{Depths, pair_across};
use super::inline::{Context, Token, defined_label, tokens};
use super::{Kind, Line, Run, ruby};
use crate::text::{is_cjk, without_invisible};

/// One of these makes a scene break.
const ORNAMENTS: &str = "*＊#※◇◆☆★○●□■⁂❖❦❧✦✧§";
/// It takes three of these.
const STROKES: &str = "-_=~—―─━═＝～·•・";

/// Whether `line` is only the marks that part two scenes.
pub fn is_scene_break(line: &str) -> bool {
    let marks = line.chars().filter(|c| !c.is_whitespace());
    marks.clone().all(|c| ORNAMENTS.contains(c) || STROKES.contains(c))
        && (marks.clone().any(|c| ORNAMENTS.contains(c)) || marks.count() >= 3)
}

/// A line of the source that is not blank.
struct SourceLine<'t> {
    text: Cow<'t, str>,
    gap: usize,
}

/// The lines of `text`, with comments removed.
fn sources(text: &str) -> Vec<SourceLine<'_>> {
    let mut sources = Vec::new();
    let (mut gap, mut offset, mut in_comment) = (0, 0, false);
    let last_end = text.rfind("-->");
    for line in text.split_inclusive(['\n', '\u{2028}', '\u{2029}']) {
        offset += line.len();
        if line.trim().is_empty() {
            gap += usize::from(!in_comment);
            continue;
        }
        let (mut kept, mut rest) = (Cow::Borrowed(""), line);
        while let Some((before, after)) = rest.split_once(if in_comment { "-->" } else { "<!--" }) {
            if !in_comment {
                if last_end.is_none_or(|end| end < offset - after.len()) {
                    break;
                }
                kept += before;
            }
            let is_doubled = in_comment && (kept.is_empty() || kept.ends_with(' '));
            rest = if is_doubled { after.trim_start_matches(' ') } else { after };
            in_comment = !in_comment;
        }
        kept += if in_comment { "" } else { rest.trim_end() };
        sources.push(SourceLine { text: kept, gap: std::mem::take(&mut gap) });
    }
    sources
}

/// The mark and the language of a code fence.
fn fence(line: &str) -> Option<(char, &str)> {
    let line = line.trim();
    let mark = ['`', '~'].into_iter().find(|mark| line.chars().take(3).eq([*mark; 3]))?;
    let language = line.trim_start_matches(mark).trim();
    let is_name = language.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c));
    (if mark == '`' { !language.contains(mark) && language.len() <= 20 } else { is_name })
        .then_some((mark, language))
}

fn unquoted(line: &str) -> Option<&str> {
    let text = line.trim_start().strip_prefix('>')?;
    let is_spaced = text.is_empty() || text.starts_with([' ', '　']) || text.starts_with("> ");
    let is_glued = text.starts_with(|c: char| c.is_alphabetic() || "*“\"「『【".contains(c));
    // Not >_< or > Ding <.
    ((is_spaced || is_glued) && !text.ends_with('<'))
        .then(|| text.strip_prefix(' ').unwrap_or(text))
}

fn heading(line: &str) -> Option<&str> {
    let line = line.trim();
    let title = line.trim_start_matches('#');
    let open = title.trim_end_matches('#');
    let is_heading =
        (1..=6).contains(&(line.len() - title.len())) && title.starts_with([' ', '\t', '　']);
    is_heading.then(|| if open.ends_with(' ') { open } else { title }.trim())
}

/// The `|---|---|` that makes a table of the rows around it.
fn is_table_rule(line: &str) -> bool {
    line.chars().all(|c| "|-: ".contains(c)) && line.contains('|') && line.contains('-')
}

fn cells(row: &str) -> String {
    let cells: Vec<_> = row.trim().trim_matches('|').split('|').map(str::trim).collect();
    cells.join(if row.contains(is_cjk) { "　" } else { " | " })
}

struct Block {
    kind: Kind,
    gap: usize,
    tokens: Vec<Token>,
}

struct Reader<'r> {
    sources: &'r [SourceLine<'r>],
    context: Context<'r>,
    /// The mark of the fence that is open, and whether it holds code.
    fence: Option<(char, bool)>,
    in_table: bool,
}

impl Reader<'_> {
    fn block(&mut self, index: usize) -> (Kind, Vec<Token>) {
        let mut line = &*self.sources[index].text;
        let literal = |text: &str| vec![Token::Run(Run::new(text, EnumSet::new()))];
        if self.toggles_fence(index) || defined_label(line).is_some() {
            return (Kind::Prose, Vec::new());
        }
        if self.fence.is_some_and(|(_, is_code)| is_code) && !is_scene_break(line) {
            return (Kind::Prose, literal(line));
        }
        let next = self.sources.get(index + 1).filter(|next| next.gap == 0).map(|next| &*next.text);
        let is_head_row = next.is_some_and(|next| {
            is_table_rule(next) && next.matches('|').count() == line.matches('|').count()
        });
        self.in_table =
            line.contains('|') && (is_head_row || self.in_table && self.sources[index].gap == 0);
        if self.in_table {
            let row = if is_table_rule(line) { String::new() } else { cells(line) };
            return (Kind::Prose, tokens(&row, &self.context));
        }
        let mut kind = Kind::Prose;
        while let Some(quoted) = unquoted(line) {
            (kind, line) = (Kind::Quote, quoted);
        }
        if ["<hr>", "<hr/>", "<hr />"].contains(&line.trim()) {
            return (Kind::SceneBreak, literal("* * *"));
        }
        if is_scene_break(line) {
            return (Kind::SceneBreak, literal(line));
        }
        if let Some(title) = heading(line) {
            return (Kind::Heading, tokens(title, &self.context));
        }
        // A backslash at the end only asks for the line break.
        line = line
            .strip_suffix('\\')
            .filter(|text| next.is_some() && !text.ends_with('\\') && !text.contains('/'))
            .unwrap_or(line);
        if self.is_starred_item(index) {
            return (Kind::Item, tokens(&line.replacen('*', "•", 1), &self.context));
        }
        let is_item = kind == Kind::Prose && line.trim_start().starts_with("- ");
        (if is_item { Kind::Item } else { kind }, tokens(line, &self.context))
    }

    /// Whether the line opens or closes a fence.
    fn toggles_fence(&mut self, index: usize) -> bool {
        let Some((mark, language)) = fence(&self.sources[index].text) else { return false };
        if self.fence.is_some() {
            return self.fence.take_if(|(open, _)| *open == mark).is_some();
        }
        // Bare tildes are a scene break.
        if mark == '~' && language.is_empty() {
            return false;
        }
        let mut later = self.sources[index + 1..].iter().filter_map(|source| fence(&source.text));
        let is_closed = later.any(|(closing, _)| closing == mark);
        self.fence = is_closed.then_some((mark, !["markdown", "md"].contains(&language)));
        is_closed || mark == '`'
    }

    /// A single line that starts with an asterisk is a note, and not a list.
    fn is_starred_item(&self, index: usize) -> bool {
        let is_starred = |index: usize| {
            let text = self.sources.get(index).map_or("", |source| &source.text);
            text.trim_start().starts_with("* ") && !is_scene_break(text)
        };
        is_starred(index) && (is_starred(index + 1) || is_starred(index.wrapping_sub(1)))
    }
}

/// The visible lines of `text`. An invisible one, such as a picture, takes its blank line with it.
pub fn read(text: &str) -> Vec<Line> {
    let text = without_invisible(text);
    let sources = sources(&text);
    let context = Context::new(&text, text.contains('《') && ruby::is_japanese(&text));
    let mut reader = Reader { sources: &sources, context, fence: None, in_table: false };
    let mut blocks = Vec::with_capacity(sources.len());
    for (index, source) in sources.iter().enumerate() {
        let (kind, tokens) = reader.block(index);
        let is_blank_quote = kind == Kind::Quote && tokens.is_empty();
        blocks.push(Block { kind, gap: source.gap.max(is_blank_quote.into()), tokens });
    }
    for paragraph in blocks.chunk_by_mut(|_, next| next.gap == 0) {
        pair_across(paragraph.iter_mut().map(|block| &mut block.tokens));
    }
    let mut lines = Vec::new();
    let mut depths = Depths::default();
    let mut widest_gap = 0;
    for Block { kind, gap, tokens } in blocks {
        widest_gap = gap.max(widest_gap);
        for mut runs in depths.runs(tokens) {
            while runs.pop_if(|last| last.text.trim().is_empty()).is_some() {}
            let Some(last) = runs.last_mut() else { continue };
            last.text.truncate(last.text.trim_end().len());
            let gap = std::mem::take(&mut widest_gap);
            lines.push(Line { kind, gap: if lines.is_empty() { 0 } else { gap }, runs });
        }
    }
    lines
}
