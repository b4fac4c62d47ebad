//! Working out which secrets a call may not give away.

use super::{Reader, Result};
use crate::i18n::{HiddenSecret, Redactor, Tell};
use crate::prose::{is_short_for, key_words, sentences, short_names};
use crate::story::{Canon, EntityId, EntityKind, Position};
use crate::text::{is_cjk, name_key};

impl Reader<'_> {
    pub fn redactor(&self) -> Result<Redactor> {
        if self.shows_spoilers() {
            return Ok(Redactor::default());
        }
        let context = self.context.borrow();
        let pinned = context.redactor.secrets.iter().filter(|secret| secret.is_pinned);
        let mut redactor = Redactor {
            secrets: pinned.cloned().collect(),
            book_names: vec![self.meta.title.clone(), self.id.to_string()],
        };
        let chapter = self.viewpoint()?;
        // A snapshot cannot change, so what was hidden earlier in the call still is.
        let known =
            self.hidden.take().filter(|(seen, _)| *seen == chapter && self.db.is_read_only());
        let hidden = known.map_or_else(|| self.hidden_in(chapter), |(_, hidden)| Ok(hidden))?;
        redactor.secrets.extend_from_slice(&hidden);
        self.hidden.set(Some((chapter, hidden)));
        Ok(redactor)
    }

    fn hidden_in(&self, chapter: u32) -> Result<Vec<HiddenSecret>> {
        let secrets = Canon::fold(self.db.hidden_secret_facts()?).secrets.into_iter();
        secrets
            .filter(|(_, secret)| secret.is_hidden_in(chapter))
            .map(|(id, secret)| self.current_secret(id, &secret.tells))
            .collect()
    }

    /// Keeps what is hidden now out of this call's reply, even if the call retracts it.
    pub fn pin_hidden_secrets(&self) -> Result<()> {
        let mut redactor = self.redactor()?;
        redactor.secrets.iter_mut().for_each(|secret| secret.is_pinned = true);
        self.context.borrow_mut().redactor = redactor;
        Ok(())
    }

    /// For a call that looks at the past, which still has the hidden secrets that were retracted.
    pub fn pin_retracted_secrets(&self) -> Result<()> {
        for (id, wording, tells) in self.db.retracted_hidden_secrets(self.viewpoint()?)? {
            let secret = self.hidden_secret(id, wording, &tells)?;
            self.context
                .borrow_mut()
                .redactor
                .secrets
                .push(HiddenSecret { is_pinned: true, ..secret });
        }
        Ok(())
    }

    /// Hides this one secret, whether or not it is hidden in the book.
    pub fn redactor_for(&self, secret: EntityId, tells: &[String]) -> Result<Redactor> {
        Ok(Redactor { secrets: vec![self.current_secret(secret, tells)?], ..Redactor::default() })
    }

    fn current_secret(&self, id: EntityId, tells: &[String]) -> Result<HiddenSecret> {
        self.hidden_secret(id, self.db.name(id)?, tells)
    }

    fn hidden_secret(
        &self,
        id: EntityId,
        wording: String,
        tells: &[String],
    ) -> Result<HiddenSecret> {
        let mut secret =
            HiddenSecret { id, wordings: Vec::new(), tells: Vec::new(), is_pinned: false };
        // A former wording's tells were reworded with it.
        let former = self.db.former_wordings(id)?.into_iter().map(|fact| (fact, &[][..]));
        for (fact, tells) in former.chain([(wording, tells)]) {
            let stated =
                sentences(&fact).map(|sentence| match key_words(sentence, self.meta.language) {
                    derived if tells.is_empty() && derived.len() > 1 => derived,
                    _ => vec![name_key(sentence)],
                });
            let told = tells.iter().map(|tell| tell.split_whitespace().map(name_key).collect());
            for words in stated.chain(told) {
                let spelled = words.into_iter().map(|word| self.spellings_of(word));
                secret.tells.extend(Tell::new(spelled.collect::<Result<Vec<_>>>()?));
            }
            secret.wordings.push(fact);
        }
        Ok(secret)
    }

    /// A word, and if it is a name, the other names that go with it.
    fn spellings_of(&self, word: String) -> Result<Vec<String>> {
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
                spellings.extend(short_names(&name, language).into_iter().map(String::from));
                spellings.push(name);
            }
        }
        Ok(spellings)
    }
}
