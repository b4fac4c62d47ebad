//! Keeping hidden secrets out of replies.

use std::borrow::Cow;

use super::{Book, Result, Target};
use crate::prose::{Headings, Span, is_short_for, key_words, sentences, short_names};
use crate::story::{Canon, EntityId, EntityKind, Position};
use crate::text::{is_cjk, name_key};

/// The secrets that a reply may not give away.
#[derive(Clone, Debug, Default)]
pub struct Veil {
    secrets: Vec<EntityId>,
    facts: Vec<String>,
    /// A sentence gives a secret away if it holds every word of one of these.
    tells: Vec<Vec<Spellings>>,
}

/// A word of a tell, and if it is a name, the other names that go with it.
type Spellings = Vec<String>;

impl Veil {
    /// Stands for a sentence that was left out.
    pub const MARK: &'static str = "▇▇▇";

    pub(super) fn hides(&self, secret: EntityId) -> bool {
        self.secrets.contains(&secret)
    }

    /// `text` with each sentence that gives a secret away replaced by [`Self::MARK`].
    pub fn cover<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.cover_about("", text)
    }

    pub fn cover_document<'a>(&self, target: &Target, text: &'a str) -> Cow<'a, str> {
        match target {
            // Prose is what the reader sees anyway, and must come back whole to be revised.
            Target::Text(_) | Target::Committed(_) => text.into(),
            Target::Setting(name) => self.cover_about(name, text),
            _ => self.cover(text),
        }
    }

    /// For a field of a card or a setting, whose sentences are about `subject` without naming it.
    pub fn cover_about<'a>(&self, subject: &str, text: &'a str) -> Cow<'a, str> {
        self.cover_part(subject, text, 0..text.len())
    }

    /// As [`Self::cover_about`], for a part of `whole`. A sentence is also about its headings.
    pub fn cover_part<'a>(&self, subject: &str, whole: &'a str, span: Span) -> Cow<'a, str> {
        let (Some(before), Some(text)) = (whole.get(..span.start), whole.get(span)) else {
            return "".into();
        };
        if self.tells.is_empty() {
            return text.into();
        }
        let mut headings = Headings::default();
        before.lines().for_each(|line| _ = headings.read(line));
        let context = |headings: &Headings<'_>| name_key(&headings.under(subject).concat());
        if !self.gives_away(&context(&headings), text) {
            return text.into();
        }
        // Where a secret is quoted exactly, the sentence around it can stay.
        let text =
            self.facts.iter().fold(text.to_owned(), |text, fact| text.replace(fact, Self::MARK));
        let (mut covered, mut about) = (String::new(), context(&headings));
        for line in text.split_inclusive('\n') {
            if headings.read(line) {
                about = context(&headings);
            }
            for sentence in sentences(line) {
                match self.gives_away(&about, sentence) {
                    true if sentence.ends_with('\n') => covered.extend([Self::MARK, "\n"]),
                    true => covered.push_str(Self::MARK),
                    false => covered.push_str(sentence),
                }
            }
        }
        covered.into()
    }

    /// Covers a value in place.
    pub(super) fn cover_field(&self, subject: &str, value: &mut String) {
        if let Cow::Owned(covered) = self.cover_about(subject, value) {
            *value = covered;
        }
    }

    /// `context` is folded. It may supply some words of a tell, but not all.
    fn gives_away(&self, context: &str, text: &str) -> bool {
        let text = name_key(text);
        let is_in = |word: &Spellings, text: &str| word.iter().any(|one| text.contains(one));
        self.tells.iter().any(|words| {
            words.iter().all(|word| is_in(word, &text) || is_in(word, context))
                && words.iter().any(|word| is_in(word, &text))
        })
    }
}

impl Book<'_> {
    pub(super) fn veil(&self) -> Result<Veil> {
        let mut veil = Veil::default();
        if self.report.spoilers {
            return Ok(veil);
        }
        let chapter = self.viewpoint()?;
        for (id, secret) in Canon::fold(self.db.hidden_secret_facts()?).secrets {
            if secret.is_hidden_in(chapter) {
                self.hide(&mut veil, id, &secret.tells)?;
            }
        }
        Ok(veil)
    }

    pub(super) fn hide(&self, veil: &mut Veil, secret: EntityId, tells: &[String]) -> Result<()> {
        veil.secrets.push(secret);
        // A former wording's tells were reworded with it.
        let former = self.db.former_wordings(secret)?.into_iter().map(|fact| (fact, &[][..]));
        for (fact, tells) in former.chain([(self.db.name(secret)?, tells)]) {
            let stated =
                sentences(&fact).map(|sentence| match key_words(sentence, self.meta.language) {
                    derived if tells.is_empty() && derived.len() > 1 => derived,
                    _ => vec![name_key(sentence)],
                });
            let told = tells.iter().map(|tell| tell.split_whitespace().map(name_key).collect());
            for words in stated.chain(told).filter(|words: &Vec<String>| !words.concat().is_empty())
            {
                let spelled = words.into_iter().map(|word| self.spellings_of(word));
                veil.tells.push(spelled.collect::<Result<_>>()?);
            }
            veil.facts.push(fact);
        }
        Ok(())
    }

    fn spellings_of(&self, word: String) -> Result<Spellings> {
        let language = self.meta.language;
        let mut people = self.db.identify(EntityKind::Character, &word, Position::END)?;
        // A first or last name stands for the whole.
        if people.is_empty() && !word.starts_with(is_cjk) {
            let holders = self.db.characters_with_part(&word)?.into_iter();
            people.extend(
                holders.filter(|(name, _)| is_short_for(&word, name, language)).map(|(_, id)| id),
            );
        }
        let mut spellings = vec![word];
        for id in people {
            for name in self.db.names_of(id)? {
                spellings.extend(short_names(&name, language).into_iter().map(name_key));
                spellings.push(name_key(&name));
            }
        }
        Ok(spellings)
    }
}
