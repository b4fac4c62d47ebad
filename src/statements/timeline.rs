//! Statements of several chapters in story order, each with the day on which it is made.

use std::collections::BTreeMap;

use super::{Amount, Statement, Topic, Verb};
use crate::story::{ChapterId, ChapterName};

pub const DAYS_IN_YEAR: f64 = 365.0;
/// In days. A chapter may take this long and not say so.
const UNTOLD_DAYS: f64 = 1.0;
/// Stands for any length of time, where the clock was not loaded.
const UNKNOWN_DAYS: f64 = 1e6;
/// In days. A later date may be that of a flashback.
const MAX_STEP: f64 = 180.0;
/// From this hour on, a morning that follows is the next day's.
const EVENING: f64 = 16.0;
const NOON: f64 = 12.0;
/// In bytes.
const LIST_LEN: usize = 150;

#[derive(Clone, Debug)]
pub struct Dated {
    pub chapter: ChapterName,
    /// Its chapter's number, or that of the numbered chapter before it.
    pub number: u32,
    pub statement: Statement,
    /// The chapter whose prose makes it. A declared fact has none.
    pub read_in: Option<ChapterId>,
    /// Whether the author declared or confirmed it.
    pub is_settled: bool,
    /// The days since the timeline began: those that the prose tells of, and the most that there may be.
    pub day: Amount,
}

impl Dated {
    pub fn new(chapter: ChapterName, number: u32, statement: Statement) -> Self {
        Self {
            chapter,
            number,
            statement,
            read_in: None,
            is_settled: false,
            day: Amount::default(),
        }
    }

    /// How a caller names it, to confirm or dismiss it.
    pub fn full_id(&self) -> Option<String> {
        Some(format!("{}-{}", self.read_in?.0, self.id()))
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
        // Two that are given in one breath are two deadlines.
        let is_listed = self.chapter == later.chapter && later.offset < self.offset + LIST_LEN;
        let are_counted = self.verb == Verb::Is && later.verb == Verb::Is;
        let is_alike = match is_named {
            true => ratio < 1.9,
            false => {
                let is_near = (0.75..1.34).contains(&ratio) && !is_listed;
                then == now || ((are_counted || then.high < 1.0) && is_near)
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

/// The last date and the last numbered day, each with its year and the day on which it was given.
#[derive(Default)]
struct Marks(BTreeMap<Topic, (f64, Option<f64>, Amount)>);

impl Marks {
    /// Two marks of one kind tell how long it has been, where the narration has told of less.
    fn day_of(&mut self, statement: &Statement, mark: f64, told: Amount) -> Amount {
        let (topic, year) = (statement.topic, statement.year());
        let since = self.0.get(&topic).and_then(|&(last, last_year, then)| {
            let days = match year.zip(last_year) {
                Some((year, last_year)) => mark - last + (year - last_year) * DAYS_IN_YEAR,
                None if topic == Topic::Day => mark - last,
                None => {
                    Some((mark - last).rem_euclid(DAYS_IN_YEAR)).filter(|days| *days < MAX_STEP)?
                }
            };
            (days >= 0.0).then_some((days, then))
        });
        let mut day = since.map_or(told, |(days, then)| {
            Amount::between(told.low.max(then.low + days), told.high.max(then.high + days))
        });
        // Unless it goes on from the day before, the count may have begun at any time.
        if topic == Topic::Day && since.is_none_or(|(days, _)| days > 1.0) {
            day.high = day.high.max(told.high + mark);
        }
        self.0.insert(topic, (mark, year, day));
        day
    }
}

#[derive(Debug, Default)]
pub struct Timeline(Vec<Dated>);

impl Timeline {
    /// `entries` are in story order. The clock's statements are complete from chapter `clock_from` on.
    pub fn new(mut entries: Vec<Dated>, clock_from: u32) -> Self {
        let (mut day, mut number, mut is_evening) = (Amount::default(), None, false);
        let mut marks = Marks::default();
        for entry in &mut entries {
            let last = number.replace(entry.number).unwrap_or(entry.number);
            day.high += f64::from(entry.number.saturating_sub(last)) * UNTOLD_DAYS;
            if last < clock_from && entry.number > last {
                day.high += UNKNOWN_DAYS;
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
                    // The small hours belong to the evening before, if one was told of.
                    is_evening = hours.low >= EVENING || (is_evening && hours.high <= 5.0);
                }
                (Topic::Date | Topic::Day, Some(mark)) if mark.exact().is_some() => {
                    let told = day.low;
                    day = marks.day_of(entry, mark.low, day);
                    is_evening &= day.low == told;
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

    /// Without the entries from before the clock is complete.
    pub fn into_dated(mut self) -> Vec<Dated> {
        let last = self.0.last().map_or(0.0, |last| last.day.high);
        self.0.retain(|entry| last - entry.day.high < UNKNOWN_DAYS);
        self.0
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
