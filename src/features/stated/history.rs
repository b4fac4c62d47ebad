//! Every value that has been stated or declared for a person or a figure.

use super::{Placed, Prose};
use crate::book::Result;
use crate::statements::{Amount, Dated, Question, Rank, Statement, Topic, Verb, currency};
use crate::store::projection::Selection;
use crate::story::{Attribute, Canon, Claim, EntityId, PlacedFact, Slot, Status};
use crate::text::name_key;

impl Prose<'_> {
    /// In story order. `names` are one person's, whose card is `on_file`, or else the first is a figure's.
    /// `about` narrows a person's to one kind.
    pub fn history(
        &self,
        names: &[String],
        on_file: Option<EntityId>,
        about: Option<&str>,
    ) -> Result<Vec<Placed>> {
        let (db, mut found) = (self.book.db, Vec::new());
        for topic in Topic::OF_PEOPLE {
            found.extend(self.about(names, topic)?);
        }
        let mut facts = db.quantity_history(self.at)?;
        let question = if found.is_empty() && on_file.is_none() {
            for topic in Topic::OF_FIGURES {
                found
                    .extend(self.select(&Selection { subject: None, topic, key: None }, u32::MAX)?);
            }
            names.first().map(|name| Question::new(name))
        } else {
            facts.retain(|placed| {
                matches!(placed.fact.claim, Claim::Quantity { owner: Some(owner), .. } if Some(owner) == on_file)
            });
            facts.extend(
                on_file.map(|id| db.card_history(id, self.at)).transpose()?.into_iter().flatten(),
            );
            about.map(Question::new)
        };
        for fact in facts {
            found.extend(self.as_statement(fact)?);
        }
        found.retain(|Placed { dated, .. }| {
            dated.has_value()
                && question.as_ref().is_none_or(|question| question.is_answered_by(dated))
        });
        found.sort_by_key(Placed::order);
        // Each chapter shows a gender anew, and only a change is worth a line.
        let mut gender = None;
        found.retain(|Placed { dated, .. }| {
            dated.topic != Topic::Gender
                || (dated.is_sure
                    && gender.replace(dated.meaning.clone()).as_ref() != Some(&dated.meaning))
        });
        Ok(found)
    }

    /// The values of one figure that can be charted, in story order. `names` are its owner's.
    pub fn figure(
        &self,
        names: &[String],
        on_file: Option<EntityId>,
        (topic, key): (Topic, &str),
        limit: u32,
    ) -> Result<Vec<Placed>> {
        let (db, mut found) = (self.book.db, Vec::new());
        for name in names {
            let selection = Selection { subject: Some(name.clone()), topic, key: Some(key.into()) };
            found.extend(self.select(&selection, limit)?);
        }
        let facts = match (topic, on_file) {
            (Topic::Balance, None) if names.iter().any(|name| !name.is_empty()) => Vec::new(),
            (Topic::Balance, _) => with_balances(db.quantity_history_of(on_file, self.at)?),
            (Topic::Rank | Topic::Age, Some(id)) => db.card_history(id, self.at)?,
            _ => Vec::new(),
        };
        let is_wanted = |claim: &Claim| match claim {
            Claim::Quantity { name, .. } => {
                name_key(currency(name).unwrap_or(name)) == name_key(key)
            }
            Claim::Attribute { attribute: Attribute::Realm, value, .. } => {
                topic == Topic::Rank && !value.is_empty() && Rank::MAIN_LADDERS.contains(&key)
            }
            Claim::Detail { part: Some(part), .. } => topic == Topic::Age && part == "age",
            _ => false,
        };
        let mut facts = Vec::from_iter(facts.into_iter().filter(|it| is_wanted(&it.fact.claim)));
        facts.sort_by_key(|placed| (placed.position, placed.fact.order()));
        for fact in facts.split_off(facts.len().saturating_sub(limit as usize)) {
            found.extend(self.as_statement(fact)?);
        }
        // A rank that cannot be read has no ladder, and goes with any.
        found.retain(|Placed { dated, .. }| {
            dated.is_figure() && (topic != Topic::Rank || ["", key].contains(&dated.key.as_str()))
        });
        found.sort_by_key(Placed::order);
        found.dedup_by(|one, other| {
            one.order() == other.order() && one.dated.value == other.dated.value
        });
        Ok(found.split_off(found.len().saturating_sub(limit as usize)))
    }

    /// What one chapter states, with the author's verdict on each. Dismissed ones are included.
    pub fn of_chapter(&self, slot: &Slot) -> Result<Vec<(Dated, Option<bool>)>> {
        let (number, mut found) = (self.book.number_of(slot)?, Vec::new());
        for mut statement in self.book.db.statements_of(slot.id)? {
            let verdict = self.verdicts.on_statement(slot.id, || statement.id());
            statement.subject = self.subject_of(&statement).to_owned();
            let is_worth_a_line = statement.has_value() && statement.topic != Topic::Hour;
            if is_worth_a_line && !self.is_secret(&statement) {
                let dated = Dated::new(slot.name.clone(), number, statement);
                let is_settled = verdict == Some(true);
                found.push((Dated { read_in: Some(slot.id), is_settled, ..dated }, verdict));
            }
        }
        Ok(found)
    }

    fn as_statement(
        &self,
        PlacedFact { fact, position, .. }: PlacedFact,
    ) -> Result<Option<Placed>> {
        let db = self.book.db;
        let plain = |who: Option<EntityId>, topic, value: &str| -> Result<Statement> {
            let subject = who.map(|id| db.name(id)).transpose()?.unwrap_or_default();
            let read = Statement::declared(&subject, topic, value);
            Ok(read.unwrap_or_else(|| Statement::plain(&subject, topic, value)))
        };
        let who = fact.claim.character();
        let statement = match &fact.claim {
            Claim::Attribute { attribute: Attribute::Realm, value, .. } => {
                plain(who, Topic::Rank, value)?
            }
            Claim::Attribute { attribute: Attribute::Condition, value, .. }
                if !value.is_empty() =>
            {
                plain(who, Topic::Body, value)?
            }
            Claim::Detail { part: Some(part), value, .. } if part == "age" => {
                plain(who, Topic::Age, &value.to_string())?
            }
            Claim::Status { status, .. } => Statement {
                verb: if *status == Status::Dead { Verb::Falls } else { Verb::Changes },
                ..plain(who, Topic::Life, &status.to_string())?
            },
            Claim::Quantity { owner, name, change, balance } => {
                let Some(amount) = balance.or(*change) else { return Ok(None) };
                Statement {
                    key: currency(name).unwrap_or(name).to_owned(),
                    amount: Some(Amount::exactly(amount)),
                    verb: if balance.is_some() { Verb::Is } else { Verb::Changes },
                    ..plain(
                        *owner,
                        Topic::Balance,
                        &format!("{} {name}", balance.unwrap_or(amount.abs())),
                    )?
                }
            }
            _ => return Ok(None),
        };
        let statement =
            Statement { quote: fact.quote().unwrap_or_default().to_owned(), ..statement };
        let Some(chapter) = db.chapter_at(position)?.filter(|_| !self.is_secret(&statement)) else {
            return Ok(None);
        };
        self.place_fact(chapter.slot, statement).map(Some)
    }
}

/// Gives each change of a quantity the balance that it leaves.
fn with_balances(mut facts: Vec<PlacedFact>) -> Vec<PlacedFact> {
    facts.sort_by_key(|placed| (placed.position, placed.fact.order()));
    let mut canon = Canon::default();
    for placed in &mut facts {
        canon.apply(placed);
        if let Claim::Quantity { owner, name, balance, .. } = &mut placed.fact.claim {
            *balance = canon.quantities.get(&(*owner, name_key(name))).map(|it| it.balance);
        }
    }
    facts
}
