//! Weighs a chapter's habits against the book's limits, for `machine-tells` and for the trend.

use strum::VariantArray;

use super::submission::USUAL_LENGTH;
use crate::msg;
use crate::prose::{Habit, HabitCounter, Span};
use crate::story::{Options, Threshold};
use crate::text::{Language, Message};

/// A shorter chapter may lack commas, connectives or exclamations by chance.
const MIN_LENGTH_FOR_LACKS: u32 = 1200;
/// With fewer, the prose is not choppy, however few commas it has.
const MIN_FULL_STOPS: usize = 10;

/// How much of one habit a chapter has.
pub struct HabitMeasure {
    pub habit: Habit,
    pub places: Vec<Span>,
    /// The count in a chapter of the usual length. For commas, the count for each full stop.
    pub figure: f64,
    pub limit: f64,
    /// The book has asked to hear of this habit even when the chapter has no other.
    is_enough_alone: bool,
}

impl HabitMeasure {
    pub fn is_past_limit(&self) -> bool {
        if self.habit.is_lack() { self.figure < self.limit } else { self.figure > self.limit }
    }

    /// What was counted, with the cure as its hint.
    pub fn message(&self) -> Message {
        let count = self.places.len();
        match self.habit {
            Habit::NotBut => msg!("habit-not-but", count = count),
            Habit::Dashes => msg!("habit-dashes", count = count),
            Habit::Similes => msg!("habit-similes", count = count),
            Habit::Fragments => msg!("habit-fragments", count = count),
            Habit::Silences => msg!("habit-silences", count = count),
            Habit::MutedManner => msg!("habit-muted-manner", count = count),
            Habit::Openers => msg!("habit-openers", count = count),
            Habit::FewConnectives => msg!("habit-few-connectives", count = count),
            Habit::FewCommas => msg!("habit-few-commas", ratio = format!("{:.2}", self.figure)),
            Habit::NoExclamation => msg!("habit-no-exclamation", count = count),
        }
    }
}

/// The habits that can be judged in one chapter, within their limits or not.
pub struct ChapterHabits {
    pub measures: Vec<HabitMeasure>,
    needed: usize,
}

impl ChapterHabits {
    /// `folded` comes from `fold_in_place`.
    pub fn of(folded: &str, language: Language, options: &Options) -> Self {
        let counter = HabitCounter::new(folded, language);
        let per_usual_length = |length: u32| f64::from(length) / f64::from(USUAL_LENGTH);
        let measure = |&habit: &Habit| {
            if habit.is_lack() && counter.length < MIN_LENGTH_FOR_LACKS {
                return None;
            }
            let places = counter.places(habit)?;
            let (divisor, unit) = match habit {
                Habit::FewCommas => {
                    let stops =
                        Some(counter.full_stops()).filter(|&stops| stops >= MIN_FULL_STOPS)?;
                    (stops as f64, 100.0)
                }
                Habit::FewConnectives => (per_usual_length(counter.length), 1.0),
                Habit::NoExclamation => (1.0, 1.0),
                _ if options.strict_style => (1.0, 1.0),
                _ => (per_usual_length(counter.length.max(USUAL_LENGTH)), 1.0),
            };
            let (limit, is_enough_alone) = limit(habit, language, options);
            Some(HabitMeasure {
                habit,
                figure: places.len() as f64 / divisor,
                places,
                limit: f64::from(limit) / unit,
                is_enough_alone,
            })
        };
        let measures = Habit::VARIANTS.iter().filter_map(measure).collect();
        Self { measures, needed: options.threshold(Threshold::TellHabits).max(1) as usize }
    }

    pub fn past_limit(&self) -> impl Iterator<Item = &HabitMeasure> {
        self.measures.iter().filter(|measure| measure.is_past_limit())
    }

    pub fn is_flagged(&self) -> bool {
        self.past_limit().count() >= self.needed
            || self.past_limit().any(|measure| measure.is_enough_alone)
    }
}

/// A figure as replies give it: to two decimal places.
pub fn rounded_figure(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}

/// The book's limit for `habit`, and whether passing it is reported with no other habit.
fn limit(habit: Habit, language: Language, options: &Options) -> (u32, bool) {
    let threshold = match habit {
        Habit::NotBut => Threshold::TellNotBut,
        Habit::Dashes => Threshold::TellDashes,
        Habit::Similes => Threshold::TellSimiles,
        Habit::Fragments => Threshold::TellFragments,
        Habit::Silences => Threshold::TellSilences,
        Habit::MutedManner => Threshold::TellMutedManner,
        Habit::Openers => Threshold::TellOpeners,
        Habit::FewConnectives => Threshold::TellConnectives,
        Habit::FewCommas => Threshold::TellCommas,
        Habit::NoExclamation => Threshold::TellExclamations,
    };
    // Human prose has more dashes and fewer commas in English than in Chinese.
    let usual = match (language, habit) {
        (Language::English, Habit::Dashes) => 10,
        (Language::English, Habit::FewCommas) => 90,
        _ => threshold.usual(),
    };
    let is_strict = options.strict_style && !habit.is_lack();
    match options.figures.get(&threshold) {
        // Loosening a limit must not bring more warnings.
        Some(&own) => (own, is_strict || if habit.is_lack() { own >= usual } else { own <= usual }),
        None => (threshold.strict().filter(|_| is_strict).unwrap_or(usual), is_strict),
    }
}
