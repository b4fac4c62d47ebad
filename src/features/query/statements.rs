//! What the prose has said of a name or a figure, and the deadlines that are running.

use serde::Serialize;

use super::Snapshot;
use super::lines::{joined, labelled};
use crate::book::{Code, Result};
use crate::features::stated::Placed;
use crate::i18n::Localizer;
use crate::msg;
use crate::statements::{Statement, Topic, Verb, currency};
use crate::store::projection::Selection;
use crate::story::{ChapterName, Position};
use crate::text::{Argument, name_key, near_matches};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StatementView {
    /// `None` for the mention of a name.
    pub id: Option<String>,
    pub chapter: ChapterName,
    pub subject: String,
    /// The topic, or else `mention`.
    pub topic: &'static str,
    pub key: String,
    pub value: String,
    /// How the value applies: `is`, `becomes`, `falls`, `changes` or `was`.
    pub verb: Verb,
    pub text: String,
    /// False if it is only a guess whose value it is.
    pub sure: bool,
    pub confirmed: bool,
}

impl StatementView {
    pub fn line(&self, localizer: Localizer<'_>) -> String {
        // A panel's line and a sum of money are better called by their own name than by their kind.
        let label = match self.topic {
            "panel" | "balance" | "price" => Argument::from(&self.key),
            "kin" | "trait" => Argument::Word(self.key.replace('-', "_")),
            "deadline" if !self.key.is_empty() => Argument::from(&self.key),
            topic => Argument::Word(format!("topic_{topic}")),
        };
        let remark = match (self.confirmed, self.sure) {
            (true, _) => Some(msg!("stated-confirmed")),
            (_, false) => Some(msg!("stated-guessed")),
            _ => (self.verb == Verb::Was && self.topic != "deadline")
                .then(|| msg!("stated-of-the-past")),
        };
        joined([
            Some(localizer.spell(&self.chapter)),
            (!self.subject.is_empty()).then(|| localizer.spell(&self.subject)),
            labelled(localizer, label, &self.value),
            remark.map(|remark| localizer.say(&remark)),
            Some(localizer.say(&msg!("quoted", text = &self.text))),
            self.id.as_ref().map(|id| format!("`{id}`")),
        ])
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DeadlineView {
    #[serde(flatten)]
    pub stated: StatementView,
    /// By the days that the prose tells of, and with a day more for each chapter. Below zero, it has passed.
    pub days_left: [i64; 2],
}

impl DeadlineView {
    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let left = match self.days_left {
            [_, ..0] => msg!("deadline-is-past"),
            [..=0, most] => msg!("deadline-left-at-most", most = most),
            [least, most] if least == most => msg!("deadline-left", days = most),
            [least, most] => msg!("deadline-left-between", least = least, most = most),
        };
        joined([Some(format!("**{}**", localizer.say(&left))), Some(self.stated.line(localizer))])
    }
}

impl Snapshot<'_> {
    /// A statement is left out whole if its sentence gives a hidden secret away, since its value might too.
    pub(super) fn is_shown(&self, statement: &Statement) -> bool {
        self.redactor.redact(&statement.quote) == statement.quote
            && !self.redactor.gives_away(&statement.subject, &statement.value)
    }

    pub(super) fn statement_views(&self, statements: Vec<Placed>) -> Vec<StatementView> {
        let view = |placed: Placed| {
            let id = Some(placed.id());
            let Statement { subject, topic, key, value, meaning, verb, is_sure, quote, .. } =
                placed.dated.statement;
            let key = if topic == Topic::Deadline { meaning } else { key };
            let (chapter, confirmed) = (placed.slot.name, placed.dated.is_settled);
            StatementView {
                id,
                chapter,
                subject,
                topic: topic.as_str(),
                key,
                value,
                verb,
                text: quote,
                sure: is_sure,
                confirmed,
            }
        };
        statements.into_iter().filter(|placed| self.is_shown(&placed.dated)).map(view).collect()
    }

    /// Every value that the prose gives for a person or a figure, in story order. `about` narrows a person's to one figure.
    pub fn history(&self, name: &str, about: Option<&str>) -> Result<Vec<StatementView>> {
        let prose = self.prose()?;
        let names =
            self.called(&prose, name)?.map_or_else(|| vec![name.to_owned()], |known| known.names());
        let mut found = Vec::new();
        for topic in Topic::OF_PEOPLE {
            found.extend(prose.about(&names, topic, u32::MAX)?);
        }
        let is_person = !found.is_empty();
        for topic in Topic::OF_FIGURES.into_iter().filter(|_| !is_person) {
            found.extend(prose.select(&Selection { subject: None, topic, key: None }, u32::MAX)?);
        }
        let wanted = about
            .or((!is_person).then_some(name))
            .map(|wanted| (name_key(wanted), currency(wanted), Topic::called(wanted)));
        found.retain(|Placed { dated, .. }| {
            let is_wanted = wanted.as_ref().is_none_or(|(key, currency, topic)| {
                let is_named = |name: &str| {
                    name_key(name).contains(key)
                        || (dated.topic == Topic::Price && key.ends_with(name))
                };
                is_named(&dated.key)
                    || (dated.topic == Topic::Deadline && is_named(&dated.meaning))
                    || *currency == Some(&dated.key)
                    || *topic == Some(dated.topic)
            });
            // Money that changes hands with no figure has no value to show.
            is_wanted
                && (dated.amount.is_some() || !matches!(dated.topic, Topic::Balance | Topic::Panel))
        });
        found.sort_by_key(Placed::order);
        // Each chapter shows a gender anew.
        let mut gender = None;
        found.retain(|placed| {
            placed.dated.topic != Topic::Gender
                || gender.replace(placed.dated.meaning.clone()).as_ref()
                    != Some(&placed.dated.meaning)
        });
        let mut views = self.statement_views(found);
        let totals = self.book.db.name_totals(Position::CANON, self.at)?;
        let used = totals.iter().filter(|total| {
            about.is_none() && names.iter().any(|name| name_key(name) == name_key(&total.uses.name))
        });
        let first = used.clone().min_by_key(|total| total.first).map(|total| (total, total.first));
        let last = used
            .max_by_key(|total| total.last)
            .map(|total| (total, total.last))
            .filter(|(_, last)| first.is_some_and(|(_, first)| first != *last));
        for (end, (total, position)) in [(false, first), (true, last)]
            .into_iter()
            .filter_map(|(end, mention)| Some((end, mention?)))
        {
            let Some((chapter, text)) = prose.mention(&total.uses.name, position)? else {
                continue;
            };
            let (topic, value) =
                (if end { "last_mention" } else { "first_mention" }, total.uses.name.clone());
            let view = StatementView {
                id: None,
                chapter,
                subject: String::new(),
                topic,
                key: String::new(),
                value,
                verb: Verb::Is,
                text,
                sure: true,
                confirmed: false,
            };
            views.insert(if end { views.len() } else { 0 }, view);
        }
        if views.is_empty() {
            let error =
                Code::NotFound.with_message(msg!("nothing-stated", name = about.unwrap_or(name)));
            return Err(error.suggesting(near_matches(
                name,
                totals.iter().map(|total| total.uses.name.as_str()),
            )));
        }
        Ok(views)
    }

    pub fn deadlines(&self) -> Result<Vec<DeadlineView>> {
        let views = self.prose()?.deadlines()?.into_iter().filter_map(|running| {
            let days_left =
                [running.days_left.low.floor() as i64, running.days_left.high.ceil() as i64];
            Some(DeadlineView {
                stated: self.statement_views(vec![running.stated]).pop()?,
                days_left,
            })
        });
        Ok(views.collect())
    }

    /// The last date, weekday and hour that the prose gave.
    pub fn clock(&self) -> Result<Vec<StatementView>> {
        Ok(self.statement_views(self.prose()?.clock()?))
    }
}
