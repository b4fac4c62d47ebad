//! Statements of several chapters in story order, each with the day on which it is made.

use super::{Amount, Statement, Topic, Verb};
use crate::story::ChapterName;

pub const DAYS_IN_YEAR: f64 = 365.0;
/// In days. A chapter may take this long and not say so.
const UNTOLD_DAYS: f64 = 1.0;
/// From this hour on, a morning that follows is the next day's.
const EVENING: f64 = 16.0;
const NOON: f64 = 12.0;

#[derive(Clone, Debug)]
pub struct Dated {
    pub chapter: ChapterName,
    /// Its chapter's number, or that of the numbered chapter before it.
    pub number: u32,
    pub statement: Statement,
    /// Whether the author declared or confirmed it.
    pub is_settled: bool,
    /// The days since the timeline began: those that the prose tells of, and the most that there may be.
    pub day: Amount,
}

impl Dated {
    pub fn new(chapter: ChapterName, number: u32, statement: Statement) -> Self {
        Self { chapter, number, statement, is_settled: false, day: Amount::default() }
    }

    pub fn days_since(&self, earlier: &Self) -> Amount {
        Amount::between(self.day.low - earlier.day.low, self.day.high - earlier.day.high)
    }

    /// Whether this deadline and a `later` one are the same. Without a name, only nearness in the book and in
    /// length can say so.
    pub fn is_same_deadline(&self, later: &Self) -> bool {
        let Some((then, now)) = self.amount.zip(later.amount).filter(|_| self.verb != Verb::Was)
        else {
            return false;
        };
        let (chapters, ratio) = (later.chapters_since(self), now.high / then.high);
        let is_named = !self.meaning.is_empty() && !later.meaning.is_empty();
        if is_named && self.meaning != later.meaning {
            return false;
        }
        // "Tomorrow's match" is another match each week, and a deadline in minutes ends with its scene.
        let reach = match then.high {
            ..1.0 => 0,
            ..2.0 => 1,
            days if is_named => (days as u32).saturating_mul(3),
            _ => 2,
        };
        let are_counted = self.verb == Verb::Is && later.verb == Verb::Is;
        let is_alike = match is_named {
            true => ratio < 1.9,
            false => {
                then == now || ((are_counted || then.high < 1.0) && (0.75..1.34).contains(&ratio))
            }
        };
        chapters <= reach && is_alike
    }

    /// Whether `later` gives this deadline again, rightly or not.
    pub fn is_restated_by(&self, later: &Self) -> bool {
        let runs_down = self.amount.zip(later.amount).is_some_and(|(then, now)| {
            now.low <= then.high && (now.high + later.days_since(self).high + 1.0) >= then.low
        });
        self.is_same_deadline(later)
            || if later.meaning.is_empty() { runs_down } else { self.meaning == later.meaning }
    }

    pub fn chapters_since(&self, earlier: &Self) -> u32 {
        self.number.saturating_sub(earlier.number)
    }
}

impl std::ops::Deref for Dated {
    type Target = Statement;

    fn deref(&self) -> &Statement {
        &self.statement
    }
}

#[derive(Debug, Default)]
pub struct Timeline(Vec<Dated>);

impl Timeline {
    /// `entries` are in story order. The clock's statements are complete from chapter `clock_from` on.
    pub fn new(mut entries: Vec<Dated>, clock_from: u32) -> Self {
        let (mut day, mut number, mut is_evening) = (Amount::default(), None, false);
        for entry in &mut entries {
            let last = number.replace(entry.number).unwrap_or(entry.number);
            day.high += f64::from(entry.number.saturating_sub(last)) * UNTOLD_DAYS;
            if last < clock_from && entry.number > last {
                day.high += 1e6;
            }
            match (entry.topic, entry.amount) {
                (Topic::Elapsed, Some(days)) => {
                    day = day + days;
                    is_evening &= days.low < 1.0;
                }
                (Topic::Hour, Some(hours)) => {
                    if is_evening && hours.low < NOON && hours.high > 5.0 {
                        day = day + Amount::exactly(1.0);
                    }
                    is_evening = hours.low >= EVENING || hours.high <= 5.0;
                }
                _ => {}
            }
            entry.day = day;
        }
        Self(entries)
    }

    pub fn entries(&self) -> &[Dated] {
        &self.0
    }

    /// The days from `entry` to the end of chapter `number`.
    pub fn days_until_end_of(&self, number: u32, entry: &Dated) -> Amount {
        let last = self.0.last().unwrap_or(entry);
        last.days_since(entry)
            + Amount::between(0.0, f64::from(number.saturating_sub(last.number)) * UNTOLD_DAYS)
    }

    /// Each statement of `topic` that `chapter` makes, with everything before it.
    pub fn made_in<'t>(
        &'t self,
        chapter: &'t ChapterName,
        topic: Topic,
    ) -> impl Iterator<Item = (&'t Dated, &'t [Dated])> {
        let made = self.0.iter().enumerate().filter(move |(_, entry)| {
            entry.topic == topic && entry.chapter == *chapter && !entry.is_settled
        });
        made.map(|(at, entry)| (entry, &self.0[..at]))
    }
}
