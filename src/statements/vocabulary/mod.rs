//! The words by which statements are known, one TOML file for each language.
//!
//! The lists use the shorthand of the parser's lexicon. A language leaves out the lists that it has no use for.

mod words;

use std::sync::LazyLock;

use serde::Deserialize;

pub use words::{Characters, Words};

use super::{Topic, Verb};
use crate::text::Language;

pub const SOURCES: [&str; 3] =
    [include_str!("zh.toml"), include_str!("en.toml"), include_str!("ja.toml")];

/// The lowest and the highest value that a word may mean.
type Range = [f64; 2];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vocabulary {
    /// How a question may name a topic.
    pub topics: Words<Topic>,
    /// And how it may name a key.
    pub keys: Words<String>,
    pub grammar: Grammar,
    pub names: Names,
    pub people: People,
    pub ranks: Ranks,
    pub body: Body,
    pub numbers: Numbers,
    pub money: Money,
    pub panels: Panels,
    pub time: Time,
}

impl Vocabulary {
    /// A file that does not parse gives an empty vocabulary. The test below catches that.
    pub fn of(language: Language) -> &'static Self {
        fn read(index: usize) -> Vocabulary {
            toml::from_str(SOURCES[index]).unwrap_or_default()
        }
        static CHINESE: LazyLock<Vocabulary> = LazyLock::new(|| read(0));
        static ENGLISH: LazyLock<Vocabulary> = LazyLock::new(|| read(1));
        static JAPANESE: LazyLock<Vocabulary> = LazyLock::new(|| read(2));
        match language {
            Language::Simplified | Language::Traditional => &CHINESE,
            Language::English => &ENGLISH,
            Language::Japanese => &JAPANESE,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grammar {
    /// May stand between a person and any value of theirs.
    pub links: Words<Verb>,
    /// May follow a value to the end of its clause.
    pub closers: Words,
    /// After a value, starts something new.
    pub goes_on: Words,
    /// Earlier in a sentence, makes the rest of it a plan or a condition.
    pub supposes: Words,
    /// Earlier in a clause, puts it in the past.
    pub recalls: Words,
    /// How a system addresses the lead.
    pub player: Words,
    /// Opens a system's message.
    pub notices: Words,
    /// Opens a line that only a system would say.
    pub announces: Words,
    /// Opens a note on the next chapter.
    pub previews: Words,
    /// In speech, puts a value in the past. In narration it is the ordinary tense.
    pub was: Words,
    /// Says that a thing is had or lacked, and not gained now.
    pub already: Words,
    /// Ends a question that expects a yes.
    pub surely: Words,
    pub from: Words,
    pub of: Words,
    pub the: Words,
    /// Leads from a person to a description of them.
    pub is_a: Words,
    /// Says who was just described.
    pub it_is: Words,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Names {
    /// The characters of given names.
    pub given: Characters,
    /// The characters that spell names from other languages.
    pub foreign: Characters,
    /// The surnames that seldom start another word of three characters, and of two.
    pub usual: Characters,
    pub clear: Characters,
    /// After a surname, makes the name of a family.
    pub families: Words,
    /// Ends other words more often than names.
    pub doubtful_ends: Words,
    pub pet_names: Words,
    /// The titles of an older relative.
    pub elders: Words,
    /// Make a form of address, before or after a surname.
    pub prefixes: Words,
    pub titles: Words,
    /// Those that also go with a character of the given name.
    pub fond_prefixes: Words,
    pub fond_titles: Words,
    /// Is in no name.
    pub never: Words,
    /// After it, a surname is a counter or a part of a word.
    pub before_no_surname: Words,
    /// What only a person does or has, besides speaking and thinking.
    pub deeds: Words,
    /// The adverbs of one character that no name ends with.
    pub adverbs: Words,
    /// Stand beside the name of a place or a thing.
    pub before_things: Words,
    pub after_things: Words,
    /// Ends the name of a place or a sect.
    pub places: Words,
    pub beasts: Words,
    /// End the name of a thing that is no weapon, and of a skill.
    pub things: Words,
    pub skills: Words,
    pub before_places: Words,
    /// The parts of a town.
    pub quarters: Words<String>,
    pub buildings: Words,
    /// Goes back to a place that the story has been to.
    pub returns: Words,
    pub introduces: Words,
    /// True for "he".
    pub pronouns: Words<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct People {
    /// True for male.
    pub genders: Words<bool>,
    pub age_units: Words,
    /// Makes an age of a bare number.
    pub before_age: Words,
    pub after_rough_age: Words,
    pub age_links: Words<Verb>,
    /// Each with the name of its relation.
    pub kin: Words<String>,
    /// Each with its kind, and which of that kind it is.
    pub qualities: Words<(String, String)>,
    /// Titles that are numbered by seniority, and the numbers.
    pub numbered_titles: Words,
    pub seniorities: Words<u8>,
    pub quality_links: Words<Verb>,
    /// Says that a colour is new, or only for the moment.
    pub turns: Words,
    /// Gives the name of somebody who is not known yet.
    pub presents: Words,
    /// After somebody's name, says that they are dead.
    pub corpses: Words,
    /// Says that a death may not last, or was none.
    pub revives: Words,
    /// Says that the chapter is set in a game.
    pub games: Words,
    pub first_time: Words,
    pub encounters: Words,
    pub learns: Words,
    pub before_skill: Words,
    /// May stand between a person and what they do.
    pub first_links: Words<Verb>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ranks {
    /// Ranks that many books share, each with its ladder, its series on that ladder, and its place in the series.
    pub realms: Words<(String, u8, u8)>,
    /// May end the name of a realm.
    pub suffixes: Words,
    /// The named stages of a realm, as the numbered ones that they cover.
    pub stages: Words<Range>,
    /// Follows the number of a stage.
    pub steps: Words,
    /// Follows a number that is a rank by itself. True if a higher number is surely a higher rank.
    pub tiers: Words<bool>,
    /// A calling that has ranks of its own.
    pub crafts: Words,
    /// Beside an unknown word with a stage, says that it is a realm.
    pub powers: Words,
    /// Leads from an old rank to the new one.
    pub arrows: Words,
    pub before_level: Words,
    pub after_level: Words,
    pub links: Words<Verb>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Body {
    pub sides: Words<String>,
    pub parts: Words<String>,
    /// Each is `lost`, `scar` or `wound`.
    pub marks: Words<String>,
    /// A mark with its part, and no side.
    pub sideless: Words<String>,
    /// May stand between a mark and its part, in this order and in the other.
    pub before_part: Words,
    pub before_mark: Words,
    /// Says that the harm is done now.
    pub inflicts: Words,
    /// What a limb may lose and still be there.
    pub lesser_losses: Words,
    pub regrows: Words,
    pub links: Words<Verb>,
    pub carries: Words,
    /// In a system's message, gives the thing that it names.
    pub awards: Words,
    pub before_item: Words,
    /// Ends the name of a weapon or a treasure.
    pub items: Words,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Numbers {
    /// Stands for a number by itself: 数十, "dozens of".
    pub vague: Words<Range>,
    /// Before a figure, with the factors that it allows.
    pub about: Words<Range>,
    /// After a round figure, means a little more.
    pub more: Words,
    /// Joins the two ends of a range.
    pub to: Words,
    pub ordinal: Words,
    /// Stands between a number and its noun.
    pub counters: Words,
    /// Before a count, says that it is of them all (`is`), of those left (`falls`), or of only some (`was`).
    pub totals: Words<Verb>,
    /// Nouns of which every scene has its own number.
    pub uncounted: Words,
    pub in_all: Words,
    pub rises_to: Words,
    pub rises_by: Words,
    /// Follows a count of the characters in a quote.
    pub characters: Words,
    pub before_characters: Words,
    /// Leads to the time between two times of day.
    pub apart: Words,
    /// Makes a factor or a share of the figure before it.
    pub factors: Words,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    #[default]
    Has,
    /// Has less than nothing.
    Owes,
    Gains,
    Spends,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Money {
    /// Each with its usual name.
    pub currencies: Words<String>,
    /// Like currencies, but they also grow with no word of it.
    pub points: Words<String>,
    /// Ends the name of a book's own points, unless it ends one of `no_points`.
    pub points_ends: Words,
    pub no_points: Words,
    pub counters: Words,
    /// Before a sum, and after one.
    pub flows: Words<Flow>,
    pub after_flows: Words<Flow>,
    /// Says that money is in the bank, and not in a pocket.
    pub accounts: Words,
    /// Says that a reward is still to be earned.
    pub promises: Words,
    /// May change any balance with no word of it, as a new level does.
    pub resets: Words,
    /// Sums that have a name, each with its usual one.
    pub fees: Words<String>,
    pub links: Words<Verb>,
    /// In a sentence with a currency, says that some of it changes hands.
    pub dealings: Words,
    /// Those that say so with no currency named.
    pub trades: Words,
    /// May stand between a thing and its price.
    pub costs: Words,
    /// Those of them that make a figure a price by themselves.
    pub priced: Words,
    pub each: Words,
}

/// What a line of a panel gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    /// The person whose panel it is.
    Name,
    /// A skill, an item or a task, which the lines below it describe.
    Thing,
    Rank,
    Age,
    Gender,
    Quality,
    /// A figure that only grows, unless the story says why.
    #[default]
    Stat,
    /// A figure that is used up and comes back.
    Spent,
    Ignored,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panels {
    pub labels: Words<Label>,
    pub before_label: Words,
    /// The headings of a person's panel and of its sections.
    pub headings: Words,
    /// In the paragraph before a panel, says that the lead looks at their own.
    pub opens: Words,
    /// In a line of its own, tells what has happened to the lead, and is no thing's name.
    pub events: Words,
    /// May make a figure rise.
    pub causes: Words,
    /// Marks a figure as raised for the moment.
    pub boosts: Words,
    pub reaches: Words,
    pub drops: Words,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Time {
    /// In days. A word with 0 only starts like a unit.
    pub units: Words<f64>,
    /// Beside a unit, with the part of one that it adds.
    pub fractions: Words<Range>,
    pub before_length: Words,
    pub ago: Words,
    pub later: Words,
    pub passed: Words,
    /// Moves the story on by so many days.
    pub steps: Words<Range>,
    /// Takes the time that follows it. True if that time is surely not over by the last scene.
    pub spends: Words<bool>,
    /// May stand before a time that opens a sentence.
    pub leads: Words,
    /// Gives the time of a chapter or a scene, before a colon.
    pub labels: Words,
    pub after_time: Words,
    pub now: Words,
    /// After a time, says that it is still to come.
    pub plans: Words,
    /// The same, if it starts the clause.
    pub falls_on: Words,
    pub hours: Words<Range>,
    pub o_clock: Words,
    pub after_clock: Words,
    /// These two are in days of the year.
    pub dates: Words<Range>,
    pub seasons: Words<Range>,
    pub weather: Words,
    pub months: Words<f64>,
    pub before_day: Words,
    pub after_day: Words,
    pub weekdays: Words<Range>,
    /// What happens once in a life, each with its usual name.
    pub events: Words<String>,
    /// Those of them that a book has only one of, whoever speaks of it.
    pub shared_events: Words,
    pub before_event: Words,
    /// Says that a length runs up to now.
    pub lasted: Words,
    pub stays: Words,
    pub joins: Words,
    /// Means another place in each scene.
    pub here: Words,
    pub left: Words,
    /// With a word for time after the length, or with what is awaited, these mean the same.
    pub only: Words,
    pub time: Words,
    pub after_left: Words,
    pub within: Words,
    /// Before a time, says that it is agreed on.
    pub agrees: Words,
    pub in_time: Words,
    pub pacts: Words,
    /// In days from now.
    pub coming_days: Words<f64>,
    /// What people count the days to.
    pub occasions: Words,
    /// Those of them that do not begin again soon after they are over.
    pub once: Words,
    /// Those that may be held on one day after another.
    pub recurring: Words,
    /// After an occasion, says that it begins (`becomes`) or is over (`falls`).
    pub states: Words<Verb>,
    pub before_state: Words,
    /// After the days left, says that they are those of the thing before them.
    pub falls_due: Words,
    pub towards: Words,
    pub until: Words,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vocabulary_parses() {
        for source in SOURCES {
            toml::from_str::<Vocabulary>(source).unwrap();
        }
    }
}
