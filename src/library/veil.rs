//! Keeping hidden secrets out of replies.

use std::borrow::Cow;

use super::{Book, Result};
use crate::prose::{key_words, sentences};
use crate::story::{Canon, EntityId};
use crate::text::name_key;

/// The secrets that a reply may not give away.
#[derive(Clone, Debug, Default)]
pub struct Veil {
    secrets: Vec<EntityId>,
    facts: Vec<String>,
    /// A sentence gives a secret away if it holds every word of one of these.
    tells: Vec<Vec<String>>,
}

impl Veil {
    /// Stands for a sentence that was left out.
    pub const MARK: &'static str = "▇▇▇";

    pub(super) fn hides(&self, secret: EntityId) -> bool {
        self.secrets.contains(&secret)
    }

    /// `text` with each sentence that gives a secret away replaced by [`Self::MARK`].
    pub fn cover<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.gives_away(text) {
            return text.into();
        }
        let cover = |sentence: &str| match self.gives_away(sentence) {
            true if sentence.ends_with('\n') => format!("{}\n", Self::MARK),
            true => Self::MARK.to_owned(),
            false => sentence.to_owned(),
        };
        // Where a secret is quoted exactly, the sentence around it can stay.
        let text =
            self.facts.iter().fold(text.to_owned(), |text, fact| text.replace(fact, Self::MARK));
        sentences(&text).map(cover).collect::<String>().into()
    }

    fn gives_away(&self, text: &str) -> bool {
        if self.tells.is_empty() {
            return false;
        }
        let text = name_key(text);
        self.tells.iter().any(|words| words.iter().all(|word| text.contains(word)))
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
            veil.tells.extend(
                stated.chain(told).filter(|words: &Vec<String>| !words.concat().is_empty()),
            );
            veil.facts.push(fact);
        }
        Ok(())
    }
}
