//! How each habit of machine-sounding prose rises and falls over the book.

use std::num::NonZeroUsize;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;
use strum::VariantArray;

use super::Snapshot;
use super::lines::joined;
use crate::book::Result;
use crate::i18n::Localizer;
use crate::msg;
use crate::prose::Habit;
use crate::rules::{ChapterHabits, HabitMeasure, rounded_figure};
use crate::story::{ChapterRange, DocumentKey, Options, Position};
use crate::text::{Argument, Digest, Language, Message, fold_in_place};

const MAX_GROUPS: usize = 20;
/// A larger group is sampled, so that a call costs the same in a book of any length.
const MAX_READ_IN_GROUP: usize = 10;
const MAX_CACHED: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

/// The habits of the texts that were last measured, by digest. Few of them change between two trends.
pub struct HabitCache(Mutex<LruCache<Digest, Arc<Measured>>>);

impl Default for HabitCache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_CACHED)))
    }
}

/// A text's habits, which hold for the settings that they were measured under.
struct Measured {
    language: Language,
    options: Arc<Options>,
    habits: ChapterHabits,
}

#[derive(Serialize)]
pub struct HabitTrend {
    /// How many numbered chapters it covers, and how many of those were read.
    pub chapters: usize,
    pub read: usize,
    /// How many of those that were read have enough habits for a finding.
    pub flagged: usize,
    pub groups: Vec<ChapterGroup>,
    pub habits: Vec<HabitSeries>,
}

/// Neighbouring chapters that share one point of the trend.
#[derive(Serialize)]
pub struct ChapterGroup {
    pub first: u32,
    pub last: u32,
    pub read: usize,
    pub flagged: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HabitSeries {
    pub habit: Habit,
    pub limit: f64,
    /// How many chapters were long enough to judge, and how many of those are past the limit.
    pub judged: usize,
    pub past_limit: usize,
    /// The mean of the first third of those chapters, and of the last third.
    pub early: Option<f64>,
    pub late: Option<f64>,
    /// The mean of each group.
    pub figures: Vec<Option<f64>>,
}

impl Snapshot<'_> {
    pub fn habit_trend(
        &self,
        ranges: Option<&[ChapterRange]>,
        cache: &HabitCache,
    ) -> Result<HabitTrend> {
        let options = Arc::new(self.book.meta.options.clone());
        let mut chapters = self.book.db.lengths(self.book.meta.language)?;
        chapters.retain(|&(position, number, _)| {
            position <= self.at
                && ranges.is_none_or(|ranges| ranges.iter().any(|range| range.contains(number)))
        });
        let (mut groups, mut measured) = (Vec::new(), Vec::new());
        for group in chapters.chunks(chapters.len().div_ceil(MAX_GROUPS).max(1)) {
            let read = group.len().min(MAX_READ_IN_GROUP);
            let sample = (0..read)
                .map(|index| self.habits_at(group[index * group.len() / read].0, &options, cache));
            let sample = sample.collect::<Result<Vec<_>>>()?;
            let flagged = sample.iter().filter(|it| it.habits.is_flagged()).count();
            let (first, last) = (group[0].1, group[group.len() - 1].1);
            groups.push(ChapterGroup { first, last, read, flagged });
            measured.push(sample);
        }
        Ok(HabitTrend {
            chapters: chapters.len(),
            read: groups.iter().map(|group| group.read).sum(),
            flagged: groups.iter().map(|group| group.flagged).sum(),
            habits: Habit::VARIANTS.iter().filter_map(|&habit| series(habit, &measured)).collect(),
            groups,
        })
    }

    fn habits_at(
        &self,
        position: Position,
        options: &Arc<Options>,
        cache: &HabitCache,
    ) -> Result<Arc<Measured>> {
        let (db, language) = (self.book.db, self.book.meta.language);
        let key = db.chapter_at(position)?.map(|chapter| DocumentKey::Text(chapter.slot.id));
        let info = key.as_ref().map(|key| db.document_info(key)).transpose()?.flatten();
        let digest = info.map_or_else(|| Digest::of(""), |info| info.digest);
        let cached = cache.0.lock().get(&digest).cloned();
        if let Some(cached) = cached.filter(|it| it.language == language && it.options == *options)
        {
            return Ok(cached);
        }
        let text = key.map(|key| db.text(&key)).transpose()?.flatten().unwrap_or_default();
        let habits = ChapterHabits::of(&fold_in_place(&text), language, options);
        let measured = Arc::new(Measured { language, options: Arc::clone(options), habits });
        cache.0.lock().put(digest, Arc::clone(&measured));
        Ok(measured)
    }
}

/// `None` if no chapter could be judged for `habit`.
fn series(habit: Habit, groups: &[Vec<Arc<Measured>>]) -> Option<HabitSeries> {
    let by_group = Vec::from_iter(groups.iter().map(|group| {
        let measures = group.iter().flat_map(|chapter| &chapter.habits.measures);
        Vec::from_iter(measures.filter(|measure| measure.habit == habit))
    }));
    let all = by_group.concat();
    let third = all.len() / 3;
    Some(HabitSeries {
        habit,
        limit: all.first()?.limit,
        judged: all.len(),
        past_limit: all.iter().filter(|measure| measure.is_past_limit()).count(),
        early: mean(&all[..third]),
        late: mean(&all[all.len() - third..]),
        figures: by_group.iter().map(|measures| mean(measures)).collect(),
    })
}

fn mean(measures: &[&HabitMeasure]) -> Option<f64> {
    let sum: f64 = measures.iter().map(|measure| measure.figure).sum();
    (!measures.is_empty()).then(|| rounded_figure(sum / measures.len() as f64))
}

impl HabitTrend {
    /// What was read, and how much of it is flagged.
    pub fn summary(&self) -> Vec<Message> {
        if self.chapters == 0 {
            return vec![msg!("habit-trend-empty")];
        }
        let most = MAX_GROUPS * MAX_READ_IN_GROUP;
        let sampled = (self.read < self.chapters)
            .then(|| msg!("habit-trend-sampled", chapters = self.chapters, most = most));
        let heading = msg!("habit-trend-heading", read = self.read, flagged = self.flagged);
        std::iter::once(heading).chain(sampled).collect()
    }
}

impl ChapterGroup {
    /// `7` or `7-12`.
    pub fn label(&self) -> String {
        ChapterRange { first: self.first, last: self.last }.label()
    }
}

impl HabitSeries {
    /// What the figures count.
    pub fn label(&self) -> Argument {
        match self.habit {
            Habit::FewConnectives => msg!("habit-trend-connectives").into(),
            Habit::FewCommas => msg!("habit-trend-commas").into(),
            Habit::NoExclamation => msg!("habit-trend-exclamations").into(),
            habit => habit.into(),
        }
    }

    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let Self { judged, past_limit: past, .. } = *self;
        let (habit, limit) = (self.label(), self.limit.to_string());
        let standing = if self.habit.is_lack() {
            msg!("habit-trend-least", habit = habit, limit = limit, past = past, judged = judged)
        } else {
            msg!("habit-trend-most", habit = habit, limit = limit, past = past, judged = judged)
        };
        let change = self.early.zip(self.late).map(|(early, late)| {
            msg!("habit-trend-change", early = early.to_string(), late = late.to_string())
        });
        joined([Some(standing), change].map(|part| part.map(|part| localizer.say(&part))))
    }
}
