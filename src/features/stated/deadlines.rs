//! The deadlines that are running, and the time that the story has reached.

use super::{Placed, Prose};
use crate::book::Result;
use crate::statements::{Amount, Dated, Topic, Verb};
use crate::store::projection::Selection;

const MAX_DEADLINES: u32 = 60;
/// In chapters. A deadline that is past its day, or has no name, is listed for this long.
const LINGERS: u32 = 2;

pub struct Running {
    /// Where it was last given.
    pub stated: Dated,
    /// Below zero once its day has passed.
    pub days_left: Amount,
}

impl Prose<'_> {
    /// The nearest first.
    pub fn deadlines(&self) -> Result<Vec<Running>> {
        let stated = self.select(&story_wide(Topic::Deadline), MAX_DEADLINES)?;
        if stated.is_empty() {
            return Ok(Vec::new());
        }
        let timeline = self.timeline(stated, true)?;
        let number = self.book.db.last_number(self.at)?;
        let entries = timeline.entries();
        let mut running = Vec::new();
        for (at, deadline) in entries.iter().enumerate() {
            let Some(days) = deadline
                .amount
                .filter(|days| deadline.topic == Topic::Deadline && days.high >= 1.0)
            else {
                continue;
            };
            // A pact keeps its name, so it is counted from the first time that it is named.
            let is_pact = deadline.verb == Verb::Was;
            let is_superseded = match is_pact {
                true => entries[..at].iter().any(|earlier| {
                    earlier.topic == Topic::Deadline && earlier.meaning == deadline.meaning
                }),
                false => entries[at + 1..]
                    .iter()
                    .any(|later| later.topic == Topic::Deadline && deadline.is_restated_by(later)),
            };
            let days_left = days - timeline.days_until_end_of(number, deadline);
            let is_fresh = number <= deadline.number + LINGERS;
            let is_ahead = days_left.high > 0.0
                && (days_left.low > 0.0
                    || !deadline.meaning.is_empty() && days.low > 3.0 && days_left.low > -days.low);
            if !is_superseded && (is_fresh || is_ahead) {
                running.push(Running { stated: deadline.clone(), days_left });
            }
        }
        running.sort_by(|one, other| one.days_left.high.total_cmp(&other.days_left.high));
        Ok(running)
    }

    /// The latest moves of the story's clock and its latest deadlines, each with its day.
    pub fn days(&self) -> Result<Vec<Dated>> {
        let deadlines = self.select(&story_wide(Topic::Deadline), MAX_DEADLINES)?;
        Ok(self.timeline(deadlines, true)?.into_dated())
    }

    /// The last date or season, and the last weekday and hour, if they are recent enough to hold.
    pub fn clock(&self) -> Result<Vec<Placed>> {
        let (number, mut found) = (self.book.db.last_number(self.at)?, Vec::new());
        for (topic, chapters) in
            [(Topic::Date, u32::MAX), (Topic::Weekday, LINGERS), (Topic::Hour, 0)]
        {
            let last = self.select(&story_wide(topic), 1)?.pop();
            found.extend(last.filter(|last| number.saturating_sub(last.dated.number) <= chapters));
        }
        Ok(found)
    }
}

pub(super) fn story_wide(topic: Topic) -> Selection {
    Selection { subject: None, topic, key: Some(String::new()) }
}
