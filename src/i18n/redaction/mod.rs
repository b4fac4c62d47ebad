//! Keeping hidden secrets out of replies.
//!
//! Every reply is redacted on its way out. Other code needs to redact a text only before it cuts or
//! parses it, because half a sentence may no longer be recognised.

mod json;
mod subjects;
mod tells;

use std::borrow::Cow;

use crate::prose::{Span, sentence_spans, sentences};
use crate::story::EntityId;
use crate::text::{for_each_folded, is_letter};
pub use json::{redact_json, redact_object};
use subjects::{Subjects, is_phrase, split_marker};
use tells::Letters;
pub use tells::Tell;

/// The secrets that a reply may not give away.
#[derive(Clone, Debug, Default)]
pub struct Redactor {
    pub secrets: Vec<HiddenSecret>,
    /// The book's title and id. They head many replies, so they never count as a subject.
    pub book_names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct HiddenSecret {
    pub id: EntityId,
    pub wordings: Vec<String>,
    pub tells: Vec<Tell>,
    /// It stays redacted until the call ends, even if the call removes it from the book.
    pub is_pinned: bool,
}

impl Redactor {
    /// Replaces a redacted sentence.
    pub const MARK: &'static str = "▇▇▇";
    /// Separates the fields of an entry that is written on one line.
    pub const FIELD_SEPARATOR: &'static str = " · ";

    pub fn hides(&self, secret: EntityId) -> bool {
        self.secrets.iter().any(|hidden| hidden.id == secret)
    }

    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// Adds another book's secrets, for a reply that mentions both books.
    pub fn absorb(&mut self, other: Self) {
        self.secrets.extend(other.secrets);
        self.book_names.extend(other.book_names);
    }

    /// `text` with each sentence that gives a secret away replaced by [`Self::MARK`]. It is
    /// borrowed if there is none.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.redact_about("", text)
    }

    /// For a field of a card or a setting, whose sentences are about `subject` without naming it.
    pub fn redact_about<'a>(&self, subject: &str, text: &'a str) -> Cow<'a, str> {
        self.redact_after(subject, "", text)
    }

    /// As [`Self::redact_about`], for a part of `whole`.
    pub fn redact_part<'a>(&self, subject: &str, whole: &'a str, span: Span) -> Cow<'a, str> {
        match (whole.get(..span.start), whole.get(span)) {
            (Some(before), Some(text)) => self.redact_after(subject, before, text),
            _ => "".into(),
        }
    }

    /// For Markdown that follows `before`. A sentence is also about its headings, the entries that
    /// it is listed under, and the other fields of its line.
    pub fn redact_after<'a>(&self, subject: &str, before: &str, text: &'a str) -> Cow<'a, str> {
        if !self.may_give_away(text) {
            return text.into();
        }
        let mut subjects = Subjects::default();
        before.lines().for_each(|line| subjects.read(line));
        if !self.completes_a_tell(&self.context(subjects.all(subject)), text) {
            return text.into();
        }
        let mut redacted = String::new();
        for line in text.split_inclusive('\n') {
            subjects.read(line);
            let (marker, entry) = split_marker(line.trim_end_matches('\n'));
            let mut fields: Vec<_> = entry.split(Self::FIELD_SEPARATOR).map(String::from).collect();
            self.redact_fields(&self.context(subjects.above_last(subject)), &mut fields);
            let end = if line.ends_with('\n') { "\n" } else { "" };
            redacted.extend([marker, &fields.join(Self::FIELD_SEPARATOR), end]);
        }
        if redacted == text { text.into() } else { redacted.into() }
    }

    /// Redacts the fields of one entry, such as the cells of a row. Phrases (a name, a title, a
    /// place) are the subject of the other fields. If two phrases reveal a secret together, the
    /// later one is redacted. Returns `subject` with the phrases added.
    pub fn redact_fields<'f>(
        &self,
        subject: &str,
        fields: impl IntoIterator<Item = &'f mut String>,
    ) -> String {
        let mut subject = subject.to_owned();
        let (phrases, others): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|field| is_phrase(field));
        for phrase in phrases {
            self.redact_sentences(&subject, phrase);
            subject = self.context([subject.as_str(), phrase]);
        }
        others.into_iter().for_each(|field| self.redact_sentences(&subject, field));
        subject
    }

    /// As [`Self::redact_about`], in place.
    pub fn redact_field(&self, subject: &str, value: &mut String) {
        if let Cow::Owned(redacted) = self.redact_about(subject, value) {
            *value = redacted;
        }
    }

    /// Whether `text` reveals a secret. `context` may supply some of the revealing words, but not all.
    pub fn gives_away(&self, context: &str, text: &str) -> bool {
        self.may_give_away(text) && self.completes_a_tell(context, text)
    }

    fn completes_a_tell(&self, context: &str, text: &str) -> bool {
        let (text, context) = (Letters::of(text), Letters::of(context));
        self.tells().any(|tell| tell.is_completed_by(&text, &context))
    }

    /// A quick test that rules most texts out: whether it has the start of any revealing word.
    fn may_give_away(&self, text: &str) -> bool {
        let openings = self.tells().flat_map(Tell::openings);
        let bit = |c: char| 1_u128 << (u32::from(c) % u128::BITS);
        let filter = openings.clone().fold(0, |filter, (_, c)| filter | bit(c));
        if filter == 0 {
            return false;
        }
        let (mut last, mut is_found) = (None, false);
        for_each_folded(text, |c| {
            if is_letter(c) {
                let opens = |(first, second): (Option<_>, _)| second == c && first.or(last) == last;
                is_found |= filter & bit(c) != 0 && openings.clone().any(opens);
                last = Some(c);
            }
        });
        is_found
    }

    fn tells(&self) -> impl Iterator<Item = &Tell> + Clone {
        self.secrets.iter().flat_map(|secret| &secret.tells)
    }

    /// The whole sentences around `span`, if they reveal a secret. A part of them would pass unredacted.
    pub fn revealing_sentences(&self, text: &str, span: &Span) -> Option<Span> {
        self.secrets.first()?;
        let mut around =
            sentence_spans(text).filter(|it| it.end > span.start && it.start < span.end);
        let first = around.next()?;
        let whole = first.start..around.last().map_or(first.end, |last| last.end);
        self.gives_away("", &text[whole.clone()]).then_some(whole)
    }

    fn redact_sentences(&self, context: &str, text: &mut String) {
        if self.names_the_book(text) || !self.gives_away(context, text) {
            return;
        }
        // Where a secret is quoted exactly, the sentence around it can stay.
        let wordings = self.secrets.iter().flat_map(|secret| &secret.wordings);
        let unquoted = wordings.fold(text.clone(), |text, fact| text.replace(fact, Self::MARK));
        *text = sentences(&unquoted)
            .flat_map(|sentence| match self.gives_away(context, sentence) {
                true => [Self::MARK, if sentence.ends_with('\n') { "\n" } else { "" }],
                false => [sentence, ""],
            })
            .collect();
    }

    fn context<'s>(&self, subjects: impl IntoIterator<Item = &'s str>) -> String {
        let subjects = subjects.into_iter().filter(|subject| !self.names_the_book(subject));
        subjects.collect::<Vec<_>>().join(" ")
    }

    fn names_the_book(&self, text: &str) -> bool {
        self.book_names.iter().any(|name| name == text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redactor(fact: &str, words: &[&str]) -> Redactor {
        let tell = Tell::new(words.iter().map(|word| vec![(*word).to_owned()]));
        let secret = HiddenSecret {
            id: EntityId(1),
            wordings: vec![fact.to_owned()],
            tells: tell.into_iter().collect(),
            is_pinned: false,
        };
        Redactor { secrets: vec![secret], book_names: vec!["内奸疑云".to_owned()] }
    }

    #[test]
    fn a_sentence_is_about_its_line_its_list_and_its_headings() {
        let redactor = redactor("城主是内奸", &["城主", "内奸"]);
        for (text, redacted) in [
            ("- **城主** · 身份：内奸 · 金丹", "- **城主** · ▇▇▇ · 金丹"),
            ("**城主** · 金丹\n- 好酒。做过内奸。\n", "**城主** · 金丹\n- 好酒。▇▇▇\n"),
            ("- 城主\n  - 内奸\n- 内奸未明", "- 城主\n  - ▇▇▇\n- 内奸未明"),
            ("## 城主\n内奸。\n## 杂记\n内奸未明。", "## 城主\n▇▇▇\n## 杂记\n内奸未明。"),
            ("不可写城主是内奸。", "不可写▇▇▇。"),
        ] {
            assert_eq!(redactor.redact(text), redacted);
        }
        for harmless in ["城主设宴。\n- 追查内奸", "- 城主\n- 内奸", "# 内奸疑云\n城主设宴。"]
        {
            assert!(matches!(redactor.redact(harmless), Cow::Borrowed(_)), "{harmless}");
        }
    }

    #[test]
    fn a_spelled_word_counts_only_from_its_start() {
        let redactor = redactor("Mara Voss is the heir", &["Mara Voss", "heir"]);
        assert_eq!(redactor.redact("MARA-VOSS, the heiress."), Redactor::MARK);
        assert_eq!(redactor.redact("Mara Voss took their boat."), "Mara Voss took their boat.");
    }

    #[test]
    fn a_word_is_found_across_marks_and_if_it_has_one_letter() {
        assert_eq!(
            redactor("城主是内奸", &["城主", "内奸"]).redact("城…主是內-奸"),
            Redactor::MARK
        );
        assert_eq!(redactor("她是妖", &["妖"]).redact("妖？"), Redactor::MARK);
    }
}
