//! Characters' cards, and who knows which secret.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Snapshot;
use super::ledgers::QuantityView;
use super::lines::{bold, joined, labelled};
use crate::book::{Code, Result};
use crate::i18n::{Localizer, Redactor};
use crate::msg;
use crate::story::{Attribute, Canon, Card, ChapterName, EntityId, EntityKind, Free, List, Status};
use crate::text::{Argument, name_key};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CharacterView {
    /// First, so that a free field cannot take the place of one of the others.
    #[serde(flatten)]
    pub details: BTreeMap<String, Free>,
    pub name: String,
    pub aliases: Vec<String>,
    pub protagonist: bool,
    pub status: Status,
    /// Where they died, vanished or left.
    pub status_chapter: Option<ChapterName>,
    pub gender: String,
    pub role: String,
    pub realm: String,
    pub location: String,
    pub condition: String,
    pub return_condition: String,
    pub items: Vec<String>,
    pub excludes: Vec<String>,
    pub abilities: Vec<String>,
    pub relationships: Vec<RelationshipView>,
    pub quantities: Vec<QuantityView>,
    pub knows: Vec<String>,
    pub not_knows: Vec<String>,
    pub mistaken: Vec<String>,
    /// The last chapter that declared anything of this character.
    pub last_chapter: Option<ChapterName>,
    /// The chapter that set each attribute.
    #[serde(skip)]
    pub since: BTreeMap<Attribute, ChapterName>,
}

impl CharacterView {
    pub fn names(&self) -> Vec<String> {
        std::iter::once(&self.name).chain(&self.aliases).cloned().collect()
    }

    /// Each value is checked together with the name, since "role: traitor" can give a secret away.
    fn redacted(mut self, redactor: &Redactor) -> Self {
        let texts = [&mut self.role, &mut self.realm, &mut self.location, &mut self.condition];
        let lists = [&mut self.aliases, &mut self.items, &mut self.abilities, &mut self.mistaken];
        let texts = texts.into_iter().chain([&mut self.return_condition]);
        for value in texts.chain(lists.into_iter().flatten()) {
            redactor.redact_field(&self.name, value);
        }
        self.details.retain(|field, _| !redactor.gives_away(&self.name, field));
        for (field, value) in &mut self.details {
            if let Cow::Owned(redacted) =
                redactor.redact_about(&format!("{} {field}", self.name), &value.to_string())
            {
                *value = Free::Text(redacted);
            }
        }
        for RelationshipView { name, dynamic, .. } in &mut self.relationships {
            if let Some(how) = dynamic {
                redactor.redact_field(&format!("{} {name}", self.name), how);
            }
        }
        self
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct RelationshipView {
    pub name: String,
    pub dynamic: Option<String>,
    pub level: Option<u8>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SecretView {
    pub fact: String,
    pub tells: Vec<String>,
    pub reveal_at: Option<u32>,
    pub hidden: bool,
    pub known_by: Vec<KnowerView>,
    pub unknown_to: Vec<String>,
}

impl SecretView {
    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let knowers = self.known_by.iter().map(|knower| {
            let told = knower.told_by.as_ref().map(|teller| msg!("told-by", name = teller).into());
            let source = told.into_iter().chain(knower.witnessed_by.as_ref().map(Argument::from));
            let aside: Vec<Argument> =
                std::iter::once((&knower.chapter).into()).chain(source).collect();
            msg!("with-aside", name = &knower.who, aside = aside)
        });
        joined([
            bold(localizer, &self.fact),
            labelled(localizer, msg!("label-known-by"), knowers.collect::<Vec<_>>()),
            labelled(localizer, msg!("label-unknown-to"), self.unknown_to.clone()),
            self.reveal_at.map(|number| localizer.say(&msg!("reveal-at", number = number))),
        ])
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KnowerView {
    pub who: String,
    pub chapter: ChapterName,
    pub told_by: Option<String>,
    pub witnessed_by: Option<String>,
    pub evidence: Option<String>,
}

impl Snapshot<'_> {
    pub fn character(&self, name: &str) -> Result<CharacterView> {
        let id = self.identify(EntityKind::Character, name)?;
        let unknown = msg!("nothing-known-yet", name = name, number = self.number);
        self.character_view(id, true)?.ok_or_else(|| Code::NotFound.with_message(unknown))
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
        let facts =
            if with_knowledge { db.knowledge_facts(id, self.at, u32::MAX)? } else { Vec::new() };
        let knowledge = Canon::fold(facts);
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
        let relations = card.relationships.iter().map(|(other, relation)| {
            Ok(RelationshipView {
                name: db.name(*other)?,
                dynamic: relation.dynamic.clone(),
                level: relation.level,
            })
        });
        let quantities = db.balances(id, self.at)?.into_iter();
        let quantities = quantities.map(|quantity| self.quantity_view(Some(id), quantity));
        let text = |attribute| card.attribute(attribute).unwrap_or_default().to_owned();
        let absent_since = card.status_since.as_ref().filter(|_| card.status != Status::Active);
        let view = CharacterView {
            name: db.name(id)?,
            aliases: card.list(List::Aliases).to_vec(),
            protagonist: db.protagonist(self.at)? == Some(id),
            status: card.status,
            status_chapter: absent_since.map(|since| since.chapter.clone()),
            gender: text(Attribute::Gender),
            role: text(Attribute::Role),
            realm: text(Attribute::Realm),
            location: text(Attribute::Location),
            condition: text(Attribute::Condition),
            return_condition: text(Attribute::ReturnCondition),
            items: card.list(List::Items).to_vec(),
            excludes: card.list(List::Excludes).to_vec(),
            abilities: card.list(List::Abilities).to_vec(),
            relationships: relations.collect::<Result<_>>()?,
            quantities: quantities.collect::<Result<_>>()?,
            knows: facts(true)?,
            not_knows: facts(false)?,
            mistaken: card.list(List::Mistaken).to_vec(),
            since: (card.attributes.iter())
                .map(|(attribute, (_, since))| (*attribute, since.chapter.clone()))
                .collect(),
            last_chapter: card.last_seen,
            details: card.details,
        };
        Ok(Some(view.redacted(&self.redactor)))
    }

    /// All secrets, or only those that `person` knows and whose text contains `words`.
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
        people.sort_by_key(|((_, secret), knowledge)| (*secret, knowledge.order));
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
            for ((who, _), knowledge) in
                people[first..].iter().take_while(|((_, secret), _)| *secret == id)
            {
                if !knowledge.knows {
                    view.unknown_to.push(db.name(*who)?);
                    continue;
                }
                view.known_by.push(KnowerView {
                    who: db.name(*who)?,
                    chapter: knowledge.since.chapter.clone(),
                    told_by: knowledge.told_by.map(|teller| db.name(teller)).transpose()?,
                    witnessed_by: knowledge.witnessed_by.clone(),
                    evidence: knowledge.since.quote.clone(),
                });
            }
            views.push(view);
        }
        Ok(views)
    }
}
