//! What the prose has said of a name or a figure, and the deadlines that are running.

use serde::Serialize;

use super::Snapshot;
use super::lines::joined;
use crate::book::{Code, Error, Result};
use crate::features::stated::{Known, Placed, Running};
use crate::i18n::Localizer;
use crate::msg;
use crate::prose::QUOTE_MARKS;
use crate::statements::{DAYS_IN_YEAR, Dated, Statement, Topic, Verb};
use crate::story::{ChapterName, EntityKind, Position};
use crate::text::{Argument, Message, name_key, near_matches, shorten};

const YEAR: i64 = DAYS_IN_YEAR as i64;
const MAX_QUOTE_LEN: usize = 160;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StatementView {
    /// `None` for the mention of a name, and for a declared fact.
    pub id: Option<String>,
    pub chapter: ChapterName,
    pub subject: String,
    /// The topic, or else `first_mention` or `last_mention`.
    pub topic: &'static str,
    pub key: String,
    pub value: String,
    /// The least and the most that a figure may be.
    pub amount: Option<[f64; 2]>,
    /// How the value applies: `is`, `becomes`, `falls`, `changes` or `was`.
    pub verb: Verb,
    pub text: String,
    /// False if it is only a guess whose value it is.
    pub sure: bool,
    pub confirmed: bool,
    pub declared: bool,
    /// What an author would call it.
    #[serde(skip)]
    pub label: Argument,
}

impl From<Placed> for StatementView {
    fn from(placed: Placed) -> Self {
        placed.dated.into()
    }
}

impl From<Dated> for StatementView {
    fn from(dated: Dated) -> Self {
        let (id, key) = (dated.full_id(), dated.written_key().to_owned());
        let label = label(&dated, &key);
        let Statement { subject, topic, value, meaning, amount, verb, is_sure, quote, .. } =
            dated.statement;
        Self {
            declared: id.is_none(),
            id,
            chapter: dated.chapter,
            subject,
            topic: topic.as_str(),
            key,
            value: if topic == Topic::Gender { meaning } else { value },
            amount: amount.map(|amount| [amount.low, amount.high]),
            verb,
            text: quote,
            sure: is_sure,
            confirmed: dated.is_settled,
            label,
        }
    }
}

/// What an author would call the statement.
fn label(statement: &Statement, key: &str) -> Argument {
    let word = |name: &str| Argument::Word(format!("topic_{name}"));
    match statement.topic {
        Topic::Balance if statement.verb == Verb::Changes => {
            match statement.amount.is_some_and(|amount| amount.high < 0.0) {
                true => msg!("stated-spent", currency = key).into(),
                false => msg!("stated-gained", currency = key).into(),
            }
        }
        Topic::Life if statement.verb != Verb::Falls => word("status"),
        Topic::Panel | Topic::Balance | Topic::Price | Topic::Since => key.into(),
        Topic::Deadline if !key.is_empty() => key.into(),
        Topic::Kin | Topic::Trait => Argument::Word(key.replace('-', "_")),
        Topic::Item if statement.verb == Verb::Becomes => word("skill"),
        Topic::First => word(&statement.meaning),
        Topic::Rank if ["level", "school"].contains(&statement.key.as_str()) => {
            word(&statement.key)
        }
        topic => word(topic.as_str()),
    }
}

impl StatementView {
    fn mention(topic: &'static str, name: &str, (chapter, text): (ChapterName, String)) -> Self {
        Self {
            id: None,
            chapter,
            subject: String::new(),
            topic,
            key: String::new(),
            value: name.to_owned(),
            amount: None,
            verb: Verb::Is,
            text,
            sure: true,
            confirmed: false,
            declared: false,
            label: Argument::Word(format!("topic_{topic}")),
        }
    }

    /// Its label and its value.
    pub fn figure(&self) -> Message {
        let value = if self.topic == "gender" || (self.topic == "life" && self.declared) {
            Argument::Word(self.value.clone())
        } else {
            (&self.value).into()
        };
        msg!("labelled", label = self.label.clone(), value = value)
    }

    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let remark = match (self.confirmed, self.sure) {
            _ if self.declared => Some(msg!("stated-declared")),
            (true, _) => Some(msg!("stated-confirmed")),
            (_, false) => Some(msg!("stated-guessed")),
            _ => (self.verb == Verb::Was && self.topic != "deadline")
                .then(|| msg!("stated-of-the-past")),
        };
        joined([
            Some(localizer.spell(&self.chapter)),
            (!self.subject.is_empty()).then(|| localizer.spell(&self.subject)),
            (!self.value.is_empty()).then(|| localizer.say(&self.figure())),
            remark.map(|remark| localizer.say(&remark)),
            (!self.text.is_empty()).then(|| localizer.say(&msg!("quoted", text = &self.text))),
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

impl From<Running> for DeadlineView {
    fn from(Running { stated, days_left }: Running) -> Self {
        let days_left = [days_left.low.floor() as i64, days_left.high.ceil() as i64];
        Self { stated: stated.into(), days_left }
    }
}

impl DeadlineView {
    pub fn time_left(&self) -> Message {
        match self.days_left {
            [least, _] if least > 2 * YEAR => {
                msg!("deadline-left-years", years = (least + YEAR / 2) / YEAR)
            }
            [_, ..0] => msg!("deadline-is-past"),
            [_, 0] => msg!("deadline-is-due"),
            [..=0, most] => msg!("deadline-left-at-most", most = most),
            [least, most] if least == most => msg!("deadline-left", days = most),
            [least, most] => msg!("deadline-left-between", least = least, most = most),
        }
    }

    /// How long is left, and the sentence that says so.
    pub fn summary(&self) -> Message {
        let quote = shorten(self.stated.text.trim_matches(QUOTE_MARKS), MAX_QUOTE_LEN);
        let chapter = &self.stated.chapter;
        msg!("brief-deadline", left = self.time_left(), chapter = chapter, quote = quote)
    }

    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let left = localizer.say(&self.time_left());
        joined([Some(format!("**{left}**")), Some(self.stated.line(localizer))])
    }
}

impl Snapshot<'_> {
    /// Every value that is stated or declared for a person or a figure, in story order. `about` narrows a person's to one kind.
    pub fn history(&self, name: &str, about: Option<&str>) -> Result<Vec<StatementView>> {
        let prose = self.prose()?;
        let totals = self.book.db.name_totals(Position::CANON, self.at)?;
        let person = self.called(prose.people(totals.clone())?, name)?;
        let on_file = match self.book.db.identify(EntityKind::Character, name, self.at)?[..] {
            [id] => Some(id),
            _ => person.as_ref().and_then(|person| person.id),
        };
        let names = person.as_ref().map_or_else(|| vec![name.to_owned()], Known::names);
        let mut views = Vec::from_iter(
            prose.history(&names, on_file, about)?.into_iter().map(StatementView::from),
        );
        let keys: Vec<String> = names.iter().map(|name| name_key(name)).collect();
        let used = totals
            .iter()
            .filter(|total| about.is_none() && keys.contains(&name_key(&total.uses.name)));
        if let Some((first, last)) =
            used.clone().min_by_key(|total| total.first).zip(used.max_by_key(|total| total.last))
        {
            let view = |topic, name: &str, position| {
                Ok::<_, Error>(
                    prose
                        .mention(name, position)?
                        .map(|place| StatementView::mention(topic, name, place)),
                )
            };
            views.splice(..0, view("first_mention", &first.uses.name, first.first)?);
            views.extend(
                view("last_mention", &last.uses.name, last.last)?
                    .filter(|_| last.last > first.first),
            );
        }
        if views.is_empty() {
            let error =
                Code::NotFound.with_message(msg!("nothing-stated", name = about.unwrap_or(name)));
            let others =
                totals.iter().filter(|_| person.is_none()).map(|total| total.uses.name.as_str());
            return Err(error.suggesting(near_matches(name, others)));
        }
        Ok(views)
    }

    /// The last date, weekday and hour that the prose gave, and the deadlines that are running.
    pub fn deadlines(&self) -> Result<(Vec<StatementView>, Vec<DeadlineView>)> {
        let prose = self.prose()?;
        let views = prose.deadlines()?.into_iter().map(DeadlineView::from);
        Ok((prose.clock()?.into_iter().map(Into::into).collect(), views.collect()))
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::i18n::Catalogue;
    use crate::text::Language;

    #[test]
    fn every_topic_has_a_label() {
        // These are named by their key or meaning.
        let keyed = [Topic::Kin, Topic::Trait, Topic::First];
        for &topic in Topic::VARIANTS.iter().filter(|topic| !keyed.contains(topic)) {
            if let Argument::Word(word) = label(&Statement::plain("", topic, ""), "") {
                assert!(Catalogue::of(Language::English).has_word(&word), "{word}");
            }
        }
    }
}
