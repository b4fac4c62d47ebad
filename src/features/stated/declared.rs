//! Decides between a declared fact and a statement of the same thing: the later one wins.

use std::collections::{BTreeMap, BTreeSet};

use super::people::ranks_on;
use super::{MAX_LATEST, Placed, Prose};
use crate::book::Result;
use crate::statements::{Rank, Statement, Topic, Verb};
use crate::story::{Attribute, Canon, Card, ChapterName, Claim, EntityId, Established, Fact, List};
use crate::text::name_key;

/// What is on file about the people of a chapter.
pub struct Declared<'a> {
    pub before: &'a Canon,
    /// The chapter's own facts.
    pub facts: &'a [Fact],
    pub names: &'a BTreeMap<EntityId, String>,
}

impl Prose<'_> {
    /// A fact outranks what its own chapter and the earlier ones state. So the chapter's facts settle its
    /// statements, and each earlier fact is returned as the last statement of its chapter.
    pub(super) fn settle_by_facts(
        &self,
        own: &mut [Placed],
        declared: &Declared<'_>,
    ) -> Result<Vec<Placed>> {
        let mut earlier = Vec::new();
        for (id, name) in declared.names {
            let card = declared.before.cards.get(id);
            let aliases = card.map_or(&[][..], |card| card.list(List::Aliases));
            let keys: Vec<String> =
                aliases.iter().chain([name]).map(|name| name_key(name)).collect();
            let mut spoken_of = BTreeSet::new();
            for Placed { dated, .. } in
                own.iter_mut().filter(|own| keys.contains(&name_key(&own.dated.subject)))
            {
                dated.is_settled |=
                    declared.facts.iter().any(|fact| declares(&fact.claim, *id, dated.topic));
                spoken_of.insert((dated.topic, dated.subject.clone()));
            }
            for (topic, subject) in spoken_of {
                for (statement, chapter) in self.on_file(*id, card, topic, &subject)? {
                    let Some(chapter) = self.book.db.chapter(&chapter)? else { continue };
                    let mut placed = self.place_fact(chapter.slot, statement)?;
                    placed.dated.is_settled = true;
                    earlier.push(placed);
                }
            }
        }
        Ok(earlier)
    }

    pub(super) fn outdated_realms(&self, declared: &Declared<'_>) -> Result<BTreeSet<EntityId>> {
        let (world, mut outdated) = (&declared.before.world, BTreeSet::new());
        // Only a declared ladder is checked against the cards.
        let cards = declared.before.cards.iter().filter(|_| !world.power_system.is_empty());
        for (id, card) in cards {
            let Some((name, realm)) = declared.names.get(id).zip(card.attribute(Attribute::Realm))
            else {
                continue;
            };
            let selection = ranks_on(Rank::REALMS, Some(name));
            let is_sure = |rank: &Placed| rank.dated.is_sure && rank.dated.verb != Verb::Was;
            let Some(last) = self.select(&selection, MAX_LATEST)?.into_iter().find(is_sure) else {
                continue;
            };
            if world.tier(&last.dated.value) != world.tier(realm)
                && self.book.db.realm_declared_at(*id, self.at)? < Some(last.slot.position)
            {
                outdated.insert(*id);
            }
        }
        Ok(outdated)
    }

    fn on_file(
        &self,
        id: EntityId,
        card: Option<&Card>,
        topic: Topic,
        subject: &str,
    ) -> Result<Vec<(Statement, ChapterName)>> {
        let stated = |(value, since): &(String, Established)| {
            let statement = Statement::declared(subject, topic, value)?;
            Some((
                Statement { quote: since.quote.clone().unwrap_or(statement.quote), ..statement },
                since.chapter.clone(),
            ))
        };
        let field = match topic {
            Topic::Rank => card.and_then(|card| card.attributes.get(&Attribute::Realm)),
            Topic::Gender => card.and_then(|card| card.attributes.get(&Attribute::Gender)),
            // A declared status or condition only ends what the prose said. The rules on cards go on from there.
            Topic::Arm => {
                let condition = card.and_then(|card| card.attributes.get(&Attribute::Condition));
                let arms = condition.into_iter().flat_map(|(value, since)| {
                    Statement::declared_arms(subject, value).map(|arm| (arm, since.chapter.clone()))
                });
                return Ok(arms.collect());
            }
            Topic::Age => card.and_then(|card| card.look("age")),
            Topic::Life => {
                let status = card
                    .and_then(|card| Some((card.status.to_string(), card.status_since.clone()?)));
                return Ok(Vec::from_iter(status.as_ref().and_then(stated)));
            }
            Topic::Balance => {
                let balances = self.book.db.balances(id, self.at)?.into_iter();
                let stated = balances.filter_map(|sum| {
                    Some((
                        Statement::declared(
                            subject,
                            topic,
                            &format!("{} {}", sum.balance, sum.name),
                        )?,
                        sum.last_chapter,
                    ))
                });
                return Ok(stated.collect());
            }
            _ => None,
        };
        Ok(Vec::from_iter(field.and_then(stated)))
    }
}

fn declares(claim: &Claim, person: EntityId, topic: Topic) -> bool {
    match (claim, topic) {
        (Claim::Attribute { character, attribute: Attribute::Realm, .. }, Topic::Rank)
        | (Claim::Attribute { character, attribute: Attribute::Gender, .. }, Topic::Gender)
        | (Claim::Detail { character, .. }, Topic::Age | Topic::Trait) => *character == person,
        (Claim::Status { character, .. }, Topic::Life)
        | (Claim::Attribute { character, attribute: Attribute::Condition, .. }, Topic::Arm) => {
            *character == person
        }
        (Claim::Quantity { owner, .. }, Topic::Balance) => {
            owner.is_none_or(|owner| owner == person)
        }
        _ => false,
    }
}
