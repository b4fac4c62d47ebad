//! The kinds of word that the parser and the rules tell apart. A word may be of several.

use enumset::{EnumSet, EnumSetType};
use serde::Deserialize;

pub type Classes = EnumSet<Class>;

#[derive(Debug, Hash, PartialOrd, Ord, Deserialize, EnumSetType)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    // Mostly given by a token's shape.
    /// Ends a clause.
    Pause,
    /// Looks like a name, and is not on file.
    Proper,
    Number,

    // People.
    Pronoun,
    /// A pronoun that can only be a subject: "she".
    Nominative,
    /// A pronoun that owns what follows: "his".
    Possessive,
    FirstPerson,
    /// "You".
    Addressee,
    Reflexive,
    Male,
    Female,
    /// A noun for somebody.
    Person,
    /// Beside a name, still means that person.
    Title,
    /// After a name, means somebody else: "Junior".
    Namesake,
    /// Can act or have eyes, and is never "he" or "she".
    Creature,
    /// Several people, who are never "he" or "she".
    Crowd,
    Surname,
    /// Makes a name of a surname: 老王.
    NamePrefix,
    /// A name follows: 我叫.
    Introduces,
    PlaceSuffix,

    // Grammar.
    /// Means nothing here, and keeps a shorter word from being read inside it.
    Plain,
    /// Carries no content of a statement.
    Function,
    /// May stand before a clause's subject.
    Leader,
    /// Ends the reach of a negation or a wish: "but".
    Turn,
    Adverb,
    /// Makes an adverb of what precedes it: 地.
    Adverbial,
    Preposition,
    /// The prepositions of place, of means and of an object: "in", "with", 把.
    At,
    Means,
    Accusative,
    /// Leads to the name of a place: 到.
    Goes,
    Locative,
    /// Points back to a person: 这位.
    Demonstrative,
    Which,
    Determiner,
    /// Brings in somebody new: "a".
    Indefinite,
    /// Counts more than one: 几具.
    Several,
    Of,
    And,
    Relative,
    Aspect,
    /// Says that an action is going on: 正在.
    Progressive,
    /// A verb that only says how the next one is done: 带着.
    Accompanies,
    Copula,
    /// A copula that says what somebody has.
    Has,
    Passive,
    /// A passive that is no order: 被, but not 让.
    Suffers,
    /// The Japanese particles は, が and the others.
    Topic,
    Agent,
    Particle,
    /// Ties a verb to the quote before it: と.
    Quotative,
    Verb,
    Participle,
    /// What only somebody who is there can do.
    Act,
    /// What can be said of somebody who is gone: "loved", "left".
    Inert,
    /// Says where an action ends: the 上 of 合上.
    Complement,
    /// May come before its subject: "there stood Ash".
    Posture,
    /// Its object is the subject of what follows: "saw Ash run".
    Witness,
    Say,
    Think,
    /// Lets somebody know: "told", "overheard".
    Disclose,
    Voice,
    /// What a listener does.
    React,
    /// A part or an expression of somebody.
    Body,

    // Frames.
    Negation,
    Wish,
    Simile,
    If,
    Future,
    Past,
    /// Passes on what is written or rumoured, in its sentence and the next.
    Report,
    /// Carries the voice of somebody who is elsewhere.
    Remote,
    Guess,
    Unaware,
    /// "Years ago", which opens a scene.
    Ago,
    /// With `Ago`, says that what went before is long over: "that was".
    Recap,
    /// Starts a dream, a memory or a recording.
    Opens,
    /// Opens a scene only if it is a scene that comes to mind: "remembered".
    Recalls,
    /// Returns to the present.
    Closes,
    /// Says that what went before was not the present.
    Reveals,
    /// The same, unless it happens to somebody else: "woke".
    Wakes,
    /// A ghost or a disguise, which explains the passages before and after it.
    Illusion,
    /// A cue that is more often only a thing or a gesture: a troupe, an album, a start.
    Prop,
    /// Shows that a `Prop` is in use: "applause", "pressed play".
    Plays,
    /// Hides somebody's rank or looks, and changes nothing else in the scene.
    Conceals,
    /// Too weak to suspend the present, and enough for doubt.
    Unreal,
    Mourning,

    // Injuries.
    Left,
    Right,
    Both,
    Hand,
    Leg,
    Eye,
    Ear,
    Throat,
    Damage,
    /// Damage after which the part is no longer there.
    Severed,
    /// One of a pair, on a side that is not said: 独臂, "an arm".
    Single,
    /// Says which of a pair is left: 只剩.
    Sole,
    /// A finger or a toe, whose loss leaves the limb in use.
    Digit,
    Intact,
    Blind,
    Deaf,
    Mute,
    Lame,
    Handle,
    /// Handling that takes fingers.
    Grip,
    /// Moves a limb without using it.
    Raise,
    Walk,
    Run,
    See,
    Hear,
    /// The state of a limb that is not used: "hung", "ached".
    Idle,
    Failure,
    Prosthesis,
    /// Other ways to move, and to perceive or be understood.
    Carried,
    Sensed,
    Written,

    // Items.
    /// Where somebody keeps a thing.
    Pocket,
    /// Puts a weapon to somebody.
    Threat,
    /// Meets a thing that somebody else wields, or only depicts it: 架开, 画.
    Parry,
    /// A preposition whose object is not in hand: "against".
    Toward,
    Give,
    Take,
    /// Gives or takes, perhaps for a moment only: "lent", "picked up".
    Borrow,
    Replica,

    // Ranks and changes.
    /// Belongs to the name of a rank: 期, 后期.
    Grade,
    /// Somebody of a rank: 修士.
    Ranked,
    /// Ends a rank that people are addressed by: the 校 of 中校.
    Office,
    /// What a rank is the measure of: 修为.
    Power,
    /// The inner force that techniques draw on, or its seat: 灵力, 丹田.
    Force,
    /// Puts a power to use: 释放.
    Exert,
    Advance,
    Die,
    Kill,
    /// Attacks, so that a death which follows is somebody else's.
    Strike,
    /// After a verb, is only its outcome or degree: the 死了 of 卡死了.
    Resultative,

    // Looks.
    Hair,
    /// A little of the hair, which may grey before the rest.
    Tress,
    Age,
    /// Makes an age of a bare number: 年方.
    Aged,
    /// Makes a number a rough one.
    Roughly,
    /// Makes an age another time's, or a difference.
    OtherAge,
    /// Changes a colour in part, or for a moment.
    Tint,
    /// Changes colours for a whole scene: a wig, a sunset.
    Dye,
    /// A red that comes of crying.
    Sore,
    Black,
    Brown,
    Red,
    Gold,
    Green,
    Blue,
    Purple,
    Grey,
    White,
    Pink,

    // Transitions between chapters.
    /// Time passes, or people travel.
    Bridge,
    Morning,
    Noon,
    Evening,
    Night,
    /// Something in the story that has chapters of its own.
    Book,
}

impl Class {
    /// This class and those that it is a kind of.
    pub(super) fn with_implied(self) -> Classes {
        use Class::*;
        self | match self {
            Say | React | Handle | Raise | Walk | Run | See | Hear | Posture => Act | Verb,
            Act | Inert | Think | Give | Take | Exert | Advance | Die | Kill | Witness => {
                Verb.into()
            }
            Hand | Leg | Eye | Ear | Throat | Voice | Hair | Power => Body.into(),
            Title | Crowd => Person.into(),
            Grip => Handle | Act | Verb,
            Indefinite => Determiner | Function,
            Aged => Adverb.into(),
            Ranked => Grade.into(),
            Has => Copula | Function,
            Dye => Tint.into(),
            Severed => Damage.into(),
            Wakes => Reveals.into(),
            Recalls => Opens.into(),
            Nominative | Possessive | FirstPerson | Reflexive => Pronoun | Function,
            Pronoun | Of | And | Aspect | Copula | Determiner | Preposition | Adverbial | Topic
            | Agent | Particle | Passive | Relative | Turn => Function.into(),
            _ => Classes::empty(),
        }
    }
}
