//! Decides which asterisks, underscores and tildes are emphasis. The rest are text: a censored
//! word, a multiplication, a count of items, an emoticon or a drawn-out vowel.

use enumset::EnumSet;

use super::inline::Token;
use super::{Emphasis, Run, append};
use crate::text::is_cjk;

/// The most unpaired marks that are remembered, so that a line full of marks stays fast.
const MAX_OPEN: usize = 16;
/// The longest emphasised text, in bytes.
const MAX_INNER: usize = 20_000;
/// How many characters back a formula's equals sign is looked for.
const MAX_FORMULA: usize = 40;
const CLAUSE_ENDS: &str = "，。！？；,!?;";
const CLOSING: &str = "，。、！？；：”’」』）】》,!?;:)]}";
const SENTENCE_ENDS: &str = "。！？”」";
const EMOTICON_PARTS: &str = "^＾´｀`≧￣/°゜・><=-@";
/// No emphasis starts with one of these, though 的确 and 了解 are words.
const PARTICLES: &str = "的了吗嗎呢吧啊";
const WORDS_WITH_PARTICLES: [&str; 5] = ["的确", "的確", "了解", "了不", "了结"];
/// A single mark between two of these stands for a verb.
const PRONOUNS: &str = "我你他她它";
const NUMERALS: &str = "一二两兩三四五六七八九十百千万萬";
const DRAWN_OUT: &str = "啊呀哦嘛啦呢吧哟喔嗯哈呜喵咯";

/// A run of one mark, such as `**`.
#[derive(Debug)]
pub struct Delimiter {
    mark: char,
    /// How many of its marks are still unpaired.
    unpaired: usize,
    before: Option<char>,
    after: Option<char>,
    starts_line: bool,
    /// It stands inside a word that is written with letters, after at least two of them.
    follows_prefix: bool,
    can_open: bool,
    opens: EnumSet<Emphasis>,
    closes: EnumSet<Emphasis>,
}

fn is_word(c: Option<char>) -> bool {
    c.is_some_and(char::is_alphanumeric)
}

fn is_non_cjk_letter(c: Option<char>) -> bool {
    c.is_some_and(|c| c.is_alphanumeric() && !is_cjk(c))
}

fn is_among(set: &str, c: Option<char>) -> bool {
    c.is_some_and(|c| set.contains(c))
}

/// 丹药*三 counts items, and 伤害=攻击*倍率 is a formula.
fn multiplies(before: &str, after: &str) -> bool {
    let rest = after.trim_start_matches(|c| NUMERALS.contains(c));
    let is_count = rest.len() < after.len() && !rest.starts_with(|c| c == '*' || is_word(Some(c)));
    let mut formula =
        before.chars().rev().take(MAX_FORMULA).take_while(|c| !CLAUSE_ENDS.contains(*c));
    is_count || formula.any(|c| matches!(c, '=' | '＝'))
}

impl Delimiter {
    pub fn new(mark: char, length: usize, before: &str, after: &str) -> Self {
        let mut delimiter = Self {
            mark,
            unpaired: length,
            before: before.chars().next_back(),
            after: after.chars().next(),
            starts_line: before.trim_end().is_empty(),
            follows_prefix: before.chars().nth_back(1).is_some_and(char::is_alphabetic),
            can_open: false,
            opens: EnumSet::new(),
            closes: EnumSet::new(),
        };
        let is_masked = delimiter.is_inside_word()
            && is_among(PARTICLES, delimiter.after)
            && !WORDS_WITH_PARTICLES.iter().any(|word| after.starts_with(word));
        let is_verb = is_among(PRONOUNS, delimiter.before) && is_among(PRONOUNS, delimiter.after);
        let is_sign =
            length == 1 && delimiter.is_inside_word() && (is_verb || multiplies(before, after));
        delimiter.can_open = !(is_masked || is_sign) && delimiter.may_open();
        delimiter
    }

    fn is_inside_word(&self) -> bool {
        is_word(self.before) && is_word(self.after)
    }

    /// 3*4, 灵石*3, snake_case, -_- or a row that is too long.
    fn is_text(&self) -> bool {
        let is_before_digit = self.after.is_some_and(char::is_numeric);
        let follows_name = is_word(self.before) || is_among("】」》])）", self.before);
        match (self.mark, self.unpaired) {
            ('*', 1) => is_before_digit && follows_name,
            ('*', 2 | 3) => is_before_digit && self.before.is_some_and(char::is_numeric),
            ('_', 1)
                if is_among(EMOTICON_PARTS, self.before)
                    && is_among(EMOTICON_PARTS, self.after) =>
            {
                true
            }
            ('_', 1..=3) => self.is_inside_word(),
            ('~', 2) => false,
            _ => true,
        }
    }

    fn may_open(&self) -> bool {
        let is_loose = self.starts_line && self.unpaired == 2;
        let is_drawn_out = self.mark == '~' && is_among(DRAWN_OUT, self.before);
        let is_face = self.unpaired == 1 && is_among(EMOTICON_PARTS, self.after);
        let ends_word = is_non_cjk_letter(self.before) && !is_cjk(self.after.unwrap_or(' '));
        !(self.is_text() || is_drawn_out || is_face)
            && self.after.is_some_and(|c| is_loose || !(c.is_whitespace() || CLOSING.contains(c)))
            && (!ends_word || self.unpaired > 1 || is_word(self.after))
    }

    /// `inner` is the text between the two.
    fn is_closed_by(&self, closer: &Self, inner: &str) -> bool {
        // Models leave a space before the mark that closes a label or a sentence.
        let ends_sentence = inner.trim_end().ends_with(['.', '!', '?'])
            && closer.after.is_none_or(|c| "\"”".contains(c));
        let is_loose =
            ends_sentence || self.starts_line && self.unpaired == 2 && closer.unpaired == 2;
        if self.mark != closer.mark
            || inner.trim().is_empty()
            || (!is_loose && inner.ends_with(char::is_whitespace))
            || (self.unpaired == 1 && !inner.contains(char::is_alphanumeric))
        {
            return false;
        }
        let is_one_word = inner.chars().all(char::is_alphanumeric);
        if is_non_cjk_letter(self.before) && is_non_cjk_letter(self.after) {
            // un*believ*able, and not f*ck*ng.
            return self.follows_prefix && is_one_word && inner.len() > 2;
        }
        if is_non_cjk_letter(closer.before) && is_non_cjk_letter(closer.after) {
            return is_one_word;
        }
        if self.mark == '~' && is_word(self.before) {
            return is_one_word && is_word(closer.after) && self.before != closer.before;
        }
        let repeats_a_mask =
            !is_one_word && (self.before == closer.before || self.after == closer.after);
        let spans_sentences =
            closer.is_inside_word() && inner.contains(|c| SENTENCE_ENDS.contains(c));
        let is_alike = is_word(closer.before) && is_word(closer.after) == is_word(self.after);
        !(self.is_inside_word() && ((repeats_a_mask && is_alike) || spans_sentences))
    }

    fn pair_with(&mut self, closer: &mut Self) {
        let used = self.unpaired.min(closer.unpaired);
        let emphasis = match (self.mark, used) {
            ('~', _) => Emphasis::Struck.into(),
            (_, 1) => Emphasis::Italic.into(),
            (_, 2) => Emphasis::Bold.into(),
            _ => Emphasis::Bold | Emphasis::Italic,
        };
        (self.unpaired, closer.unpaired) = (self.unpaired - used, closer.unpaired - used);
        (self.opens, closer.closes) = (self.opens | emphasis, closer.closes | emphasis);
    }
}

/// Pairs the marks of one line. Each comes with its place in `line`.
pub fn pair(line: &str, marks: &mut [(std::ops::Range<usize>, &mut Delimiter)]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..marks.len() {
        let (earlier, rest) = marks.split_at_mut(index);
        let (span, mark) = &mut rest[0];
        // **one****two**
        let is_joint = mark.mark == '*' && mark.unpaired == 4;
        let can_close = is_joint || !mark.is_text();
        while can_close && mark.unpaired > 0 {
            let found = open.iter().rposition(|at| {
                let (start, opener) = &earlier[*at];
                // In *a**b**c*, the second mark opens.
                let is_nested = mark.can_open && opener.unpaired + mark.unpaired == 3;
                !is_nested
                    && span.start - start.end <= MAX_INNER
                    && (!is_joint || opener.unpaired == 2)
                    && opener.is_closed_by(mark, &line[start.end..span.start])
            });
            let Some(found) = found else { break };
            let opener = &mut earlier[open[found]].1;
            opener.pair_with(mark);
            open.truncate(found + usize::from(opener.unpaired > 0));
            mark.can_open |= is_joint;
        }
        if mark.can_open && mark.unpaired > 0 && open.len() < MAX_OPEN {
            open.push(index);
        }
    }
}

/// Pairs a mark that starts a line with one that ends a later line of the same paragraph, as in verse.
pub fn pair_across<'t>(lines: impl Iterator<Item = &'t mut Vec<Token>>) {
    let mut open: Option<&mut Delimiter> = None;
    for tokens in lines {
        let count = tokens.len();
        for (index, token) in tokens.iter_mut().enumerate() {
            let Token::Delimiter(mark) = token else { continue };
            let ends_line = index + 1 == count && mark.before.is_some_and(|c| !c.is_whitespace());
            if mark.starts_line && mark.can_open && mark.unpaired > 0 {
                open = Some(mark);
            } else if let Some(opener) = open.take_if(|opener| {
                ends_line && (opener.mark, opener.unpaired) == (mark.mark, mark.unpaired)
            }) {
                opener.pair_with(mark);
            }
        }
    }
}

/// How many of each emphasis are open.
#[derive(Default)]
pub struct Depths([usize; 3]);

impl Depths {
    fn current(&self) -> EnumSet<Emphasis> {
        EnumSet::<Emphasis>::all().iter().filter(|kind| self.0[*kind as usize] > 0).collect()
    }

    fn change(&mut self, kinds: EnumSet<Emphasis>, by: isize) {
        for kind in kinds {
            self.0[kind as usize] = self.0[kind as usize].saturating_add_signed(by);
        }
    }

    /// The runs of each line that `tokens` make: one, unless they have a `<br>`.
    pub fn runs(&mut self, tokens: Vec<Token>) -> Vec<Vec<Run>> {
        let (mut lines, mut runs) = (Vec::new(), Vec::new());
        for token in tokens {
            match token {
                Token::Run(run) => append(&mut runs, Run { emphasis: self.current(), ..run }),
                Token::Open(kind) => self.change(kind.into(), 1),
                Token::Close(kind) => self.change(kind.into(), -1),
                Token::LineBreak => lines.push(std::mem::take(&mut runs)),
                Token::Delimiter(Delimiter { mark, unpaired, opens, closes, .. }) => {
                    self.change(closes, -1);
                    append(&mut runs, Run::new(mark.to_string().repeat(unpaired), self.current()));
                    self.change(opens, 1);
                }
            }
        }
        lines.push(runs);
        lines
    }
}
