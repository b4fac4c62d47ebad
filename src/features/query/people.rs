//! Characters' cards, and who knows which secret.

use super::Snapshot;
use super::views::{BondView, CharacterView, KnowerView, SecretView};
use crate::book::{Code, Result};
use crate::msg;
use crate::story::{Attribute, Canon, Card, EntityId, EntityKind, List, Status};
use crate::text::name_key;

impl Snapshot<'_> {
    pub fn character(&self, name: &str) -> Result<CharacterView> {
        let id = self.identify(EntityKind::Character, name)?;
        let unknown = || {
            Code::NotFound.with_message(msg!(
                "nothing-known-yet",
                name = name,
                number = self.number
            ))
        };
        self.character_view(id, true)?.ok_or_else(unknown)
    }

    /// Everyone on file, in the order they were introduced, without what they know.
    pub fn characters(&self) -> Result<Vec<CharacterView>> {
        let mut cast = self.book.db.cast(self.at, u32::MAX)?;
        cast.sort_unstable();
        cast.into_iter().filter_map(|id| self.character_view(id, false).transpose()).collect()
    }

    pub fn character_view(
        &self,
        id: EntityId,
        with_knowledge: bool,
    ) -> Result<Option<CharacterView>> {
        let db = self.book.db;
        let knowledge = match with_knowledge {
            true => Canon::fold(db.knowledge_facts(id, self.at, u32::MAX)?),
            false => Canon::default(),
        };
        let card = match db.card(id, self.at)? {
            Some(card) => card,
            // Someone may be known only for what they know.
            None if !knowledge.knowledge.is_empty() => Card::default(),
            None => return Ok(None),
        };
        let facts = |knows| -> Result<Vec<String>> {
            let shown = knowledge
                .secrets_of(id, knows)
                .into_iter()
                .filter(|secret| !self.redactor.hides(*secret));
            shown.map(|secret| Ok(db.name(secret)?)).collect()
        };
        let bonds = card.relationships.iter().map(|(other, bond)| {
            Ok(BondView {
                name: db.name(*other)?,
                dynamic: bond.dynamic.clone(),
                level: bond.level,
            })
        });
        let quantities = db.balances(id, self.at)?.into_iter();
        let quantities = quantities.map(|quantity| self.quantity_view(Some(id), quantity));
        let text = |attribute| card.attribute(attribute).unwrap_or_default().to_owned();
        let view = CharacterView {
            name: db.name(id)?,
            aliases: card.list(List::Aliases).to_vec(),
            protagonist: db.protagonist(self.at)? == Some(id),
            status: card.status,
            status_chapter: card
                .status_since
                .as_ref()
                .filter(|_| card.status != Status::Active)
                .map(|since| since.chapter.clone()),
            gender: text(Attribute::Gender),
            role: text(Attribute::Role),
            realm: text(Attribute::Realm),
            location: text(Attribute::Location),
            condition: text(Attribute::Condition),
            return_condition: text(Attribute::ReturnCondition),
            items: card.list(List::Items).to_vec(),
            excludes: card.list(List::Excludes).to_vec(),
            abilities: card.list(List::Abilities).to_vec(),
            relationships: bonds.collect::<Result<_>>()?,
            quantities: quantities.collect::<Result<_>>()?,
            knows: facts(true)?,
            not_knows: facts(false)?,
            mistaken: card.list(List::Mistaken).to_vec(),
            last_chapter: card.last_seen,
            details: card.details,
        };
        Ok(Some(view.covered(&self.redactor)))
    }

    /// The secrets that `person` knows, whose text holds `words`, or all.
    pub fn secrets(&self, person: Option<&str>, words: Option<&str>) -> Result<Vec<SecretView>> {
        let person = person.map(|name| self.identify(EntityKind::Character, name)).transpose()?;
        let words: Vec<String> =
            words.unwrap_or_default().split_whitespace().map(name_key).collect();
        self.secret_views(None, person, &words)
    }

    /// As [`Self::secrets`], for those that every one of `people` knows.
    pub fn secrets_known_to(
        &self,
        people: &[&str],
        words: Option<&str>,
    ) -> Result<Vec<SecretView>> {
        let mut secrets = self.secrets(people.first().copied(), words)?;
        for person in people.iter().skip(1) {
            let known = self.secrets(Some(person), words)?;
            secrets.retain(|secret| known.iter().any(|other| other.fact == secret.fact));
        }
        Ok(secrets)
    }

    pub fn secret_views(
        &self,
        only: Option<EntityId>,
        person: Option<EntityId>,
        words: &[String],
    ) -> Result<Vec<SecretView>> {
        let db = self.book.db;
        let canon = Canon::fold(db.secret_facts(only, self.at)?);
        let mut people: Vec<_> = canon.knowledge.iter().collect();
        people.sort_by_key(|((_, secret), knowing)| (*secret, knowing.order));
        let mut views = Vec::new();
        for (&id, secret) in canon.secrets.iter().filter(|(id, _)| !self.redactor.hides(**id)) {
            let fact = db.name(id)?;
            let key = name_key(&fact);
            if person.is_some_and(|who| !canon.knows(who, id))
                || !words.iter().all(|word| key.contains(word))
            {
                continue;
            }
            let mut view = SecretView {
                fact,
                tells: secret.tells.clone(),
                reveal_at: secret.reveal_at,
                hidden: secret.is_hidden_in(self.number),
                known_by: Vec::new(),
                unknown_to: Vec::new(),
            };
            let first = people.partition_point(|((_, secret), _)| *secret < id);
            for ((who, _), knowing) in
                people[first..].iter().take_while(|((_, secret), _)| *secret == id)
            {
                if !knowing.knows {
                    view.unknown_to.push(db.name(*who)?);
                    continue;
                }
                view.known_by.push(KnowerView {
                    who: db.name(*who)?,
                    chapter: knowing.since.chapter.clone(),
                    told_by: knowing.told_by.map(|teller| db.name(teller)).transpose()?,
                    witnessed_by: knowing.witnessed_by.clone(),
                    evidence: knowing.since.quote.clone(),
                });
            }
            views.push(view);
        }
        Ok(views)
    }
}
