//! Ranks: 练气三层, 筑基中期, Lv.12, B级, and who holds or reaches them.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::prose::{Class, Lexicon, Span};
use crate::statements::chapter::Chapter;
use crate::statements::figures::{self, Figure};
use crate::statements::holder::{Holder, PLAYER};
use crate::statements::vocabulary::Vocabulary;
use crate::statements::{Amount, Statement, Topic, Verb};
use crate::text::{Language, fold_in_place, is_cjk, pattern};

/// The keys of the ladders that every book may have. The others are in the vocabulary.
const REALM: &str = "realm";
const LEVEL: &str = "level";
const GRADE: &str = "grade";
const TIER: &str = "tier";

#[derive(Clone, Debug, PartialEq)]
pub struct Rank {
    pub span: Span,
    pub ladder: String,
    /// Folded. It is empty on a ladder of numbers or letters.
    pub realm: String,
    pub stage: Option<Amount>,
}

impl Rank {
    /// Reads a rank that stands alone, such as a declared one.
    pub fn parse(text: &str) -> Option<Self> {
        Self::all_in(text).into_iter().next()
    }

    pub fn all_in(text: &str) -> Vec<Self> {
        let (folded, words) = (fold_in_place(text), Vocabulary::of(Language::guess(text)));
        find(&folded, &figures::find(&folded, words), words)
    }

    /// `None` if the two cannot be compared. A realm with no stage equals each of its stages.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if self.ladder != other.ladder {
            return None;
        }
        if self.realm != other.realm {
            return Self::usual_order(&self.realm, &other.realm);
        }
        Some(match self.stage.zip(other.stage) {
            Some((own, others)) if own.is_below(others) => Ordering::Less,
            Some((own, others)) if others.is_below(own) => Ordering::Greater,
            _ => Ordering::Equal,
        })
    }

    /// The ladder whose ranks have names, such as 练气.
    pub const REALMS: &str = REALM;
    /// The ladders that tell how strong somebody is, and not their craft or their year at school.
    pub const MAIN_LADDERS: [&str; 4] = [REALM, LEVEL, GRADE, TIER];

    pub fn level(span: Span, level: Amount) -> Self {
        Self { span, ladder: LEVEL.to_owned(), realm: String::new(), stage: Some(level) }
    }

    /// The order of two realms on one of the ladders that many books share.
    pub fn usual_order(one: &str, other: &str) -> Option<Ordering> {
        let realms = &Vocabulary::of(Language::guess(one)).ranks.realms;
        let ((_, series, one), (_, other_series, other)) =
            realms.get(one).zip(realms.get(other))?;
        (series == other_series).then(|| one.cmp(other))
    }

    /// The rank that a statement gives.
    pub fn of(statement: &Statement) -> Option<Self> {
        let (ladder, realm) = (statement.key.clone(), statement.meaning.clone());
        (statement.topic == Topic::Rank).then_some(Self {
            span: 0..0,
            ladder,
            realm,
            stage: statement.amount,
        })
    }

    pub fn onto(self, statement: Statement) -> Statement {
        Statement {
            topic: Topic::Rank,
            key: self.ladder,
            meaning: self.realm,
            amount: self.stage,
            ..statement
        }
    }
}

/// Which of somebody's ranks, given in story order, holds now. A guess counts only if it is the next step up.
pub fn present_rank<'s>(ranks: impl Iterator<Item = &'s Statement>) -> Option<usize> {
    let mut present: Option<(usize, &Statement)> = None;
    for (at, rank) in ranks.enumerate().filter(|(_, rank)| rank.verb != Verb::Was) {
        let holds = match present {
            // A realm with no stage says less than what is known.
            Some((_, last)) if rank.amount.is_none() && last.amount.is_some() => {
                rank.is_sure && rank.key == last.key && rank.meaning != last.meaning
            }
            _ if rank.is_sure => true,
            Some((_, last)) => {
                let steps = rank.amount.zip(last.amount).map(|(new, old)| new.low - old.low);
                let is_up = steps.is_some_and(|steps| {
                    steps > 0.0 && (steps <= 2.0 || rank.verb == Verb::Becomes)
                });
                rank.key == last.key
                    && rank.meaning == last.meaning
                    && is_up
                    && (!last.is_sure || steps == Some(1.0) || rank.verb == Verb::Becomes)
            }
            None => rank.amount.is_some_and(|stage| stage.low == 1.0),
        };
        present = if holds { Some((at, rank)) } else { present };
    }
    present.map(|(at, _)| at)
}

pub fn read(chapter: &Chapter<'_>) -> Vec<Statement> {
    let (ranks, found) =
        (&chapter.words.ranks, find(chapter.folded(), &chapter.figures, chapter.words));
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for rank in &found {
        *uses.entry(&rank.realm).or_default() += 1;
    }
    let read = |(at, rank): (usize, &Rank)| {
        let mut spot = chapter.spot(rank.span.clone())?;
        // Of 三层 → 四层, the second is reached, by whoever the words before the first lead to.
        let rises = |from: &Rank, to: &Rank| {
            from.ladder == to.ladder
                && ranks.arrows.has(chapter.folded()[from.span.end..to.span.start].trim())
        };
        // 练气、筑基、金丹 are nobody's.
        let is_listed =
            |one: &Rank, next: &Rank| &chapter.folded()[one.span.end..next.span.start] == "、";
        if found.get(at + 1).is_some_and(|next| rises(rank, next) || is_listed(rank, next))
            || found[..at].last().is_some_and(|last| is_listed(last, rank))
        {
            return None;
        }
        if let Some(from) = found[..at].last().filter(|from| rises(from, rank)) {
            let holder = riser(chapter, from).filter(|_| spot.after.is_empty())?;
            let statement =
                Statement { verb: Verb::Becomes, ..chapter.statement(&spot, Topic::Rank, None) };
            return Some(holder.of(rank.clone().onto(statement)));
        }
        // The class of 44级游侠 belongs to the rank.
        if chapter.words.people.qualities.has(spot.after) {
            spot.after = &spot.after[spot.after.len()..];
        }
        let holder = chapter.holder(&spot, &ranks.links)?;
        // 薄薄一层 has the form of a rank. A realm of the book's own is known by the words around it, or by coming again.
        let is_marked = ranks.suffixes.is_in(&chapter.folded()[rank.span.clone()])
            || ranks.powers.is_in(spot.before)
            || ranks.powers.is_in(spot.after);
        let is_rank = rank.ladder != REALM
            || ranks.realms.has(&rank.realm)
            || is_marked
            || uses[rank.realm.as_str()] > 1;
        // A realm with no stage is more often spoken of than held.
        let is_held = rank.stage.is_some() || holder.is_sure;
        let mut statement = chapter.statement(&spot, Topic::Rank, None);
        if !chapter.folded()[rank.span.clone()].contains(&rank.realm) {
            statement.value.insert_str(0, &rank.realm);
        }
        (is_rank && is_held).then(|| holder.of(rank.clone().onto(statement)))
    };
    let mut statements: Vec<Statement> = found.iter().enumerate().filter_map(read).collect();
    // In 突破了筑基中期，达到了筑基后期, the first is left behind.
    statements.dedup_by(|next, first| {
        let is_one_rise = first.verb == Verb::Becomes && next.verb == Verb::Becomes;
        let goes_on = is_one_rise && first.quote == next.quote && first.is_about(next);
        if goes_on {
            std::mem::swap(first, next);
        }
        goes_on
    });
    statements
}

/// Who rises from the rank `from`. With any other word before it, it may be a skill's rank or a range.
fn riser<'a>(chapter: &Chapter<'a>, from: &Rank) -> Option<Holder<'a>> {
    let (links, grammar) = (&chapter.words.ranks.links, &chapter.words.grammar);
    let spot =
        chapter.spot(from.span.clone()).filter(|spot| chapter.tense(spot) == Some(Verb::Is))?;
    let is_bare = grammar.links.trim_end(links.trim_end(spot.before)).is_empty();
    let unnamed = if chapter.is_notice(spot.word) { Some(PLAYER) } else { chapter.guessed() };
    chapter.linked(&spot, spot.before, links).or(unnamed.filter(|_| is_bare))
}

pub fn find(text: &str, figures: &[Figure], words: &Vocabulary) -> Vec<Rank> {
    pattern!(
        LETTER,
        r"(?-u:\b)(s{1,3}|[a-f])([+-]?)(?: ?级|级|ランク|-rank|-class)|(?-u:\b)rank (s{1,3}|[b-f])([+-]?)(?-u:\b)"
    );
    let ranks = &words.ranks;
    let numbered = figures.iter().filter_map(|figure| numbered(text, figure, words));
    let staged = ranks
        .stages
        .find(text)
        .filter_map(|(span, &[low, high])| in_realm(text, span, Amount::between(low, high), words));
    let lettered = LETTER.captures_iter(text).filter_map(|found| {
        let (letter, sign) = found.get(1).zip(found.get(2)).or(found.get(3).zip(found.get(4)))?;
        let step = ["f", "e", "d", "c", "b", "a", "s", "ss", "sss"]
            .iter()
            .position(|grade| *grade == letter.as_str())?;
        let stage = match sign.as_str() {
            "+" => Amount::exactly(step as f64 + 0.3),
            "-" => Amount::exactly(step as f64 - 0.3),
            _ => Amount::exactly(step as f64).widened(0.3),
        };
        Some(Rank {
            span: found.get(0)?.range(),
            ladder: GRADE.to_owned(),
            realm: String::new(),
            stage: Some(stage),
        })
    });
    let bare = ranks.realms.find(text).map(|(span, (ladder, ..))| {
        let end = ranks
            .suffixes
            .strip_first(&text[span.end..])
            .map_or(span.end, |(rest, _)| text.len() - rest.len());
        Rank {
            realm: text[span.clone()].to_owned(),
            span: span.start..end,
            ladder: ladder.clone(),
            stage: None,
        }
    });
    let mut found: Vec<Rank> = numbered.chain(staged).chain(lettered).chain(bare).collect();
    found.sort_by_key(|rank| (rank.span.start, std::cmp::Reverse(rank.span.end)));
    found.dedup_by(|later, first| later.span.start < first.span.end);
    let next_stages = Vec::from_iter(found.iter().filter_map(|rank| next_stage(text, rank, words)));
    found.extend(next_stages);
    found.sort_by_key(|rank| rank.span.start);
    found.dedup_by(|later, first| later.span.start < first.span.end);
    found
}

/// The 四层 of 从练气三层突破到了四层, which leaves out its realm.
fn next_stage(text: &str, from: &Rank, words: &Vocabulary) -> Option<Rank> {
    let (rest, verb) =
        words.ranks.links.strip_first(words.grammar.links.trim_start(&text[from.span.end..]))?;
    let stage = words.numbers.ordinal.trim_start(words.grammar.links.trim_start(rest));
    let (rest, amount) =
        figures::range(stage, words).filter(|_| *verb > Verb::Is && !from.realm.is_empty())?;
    let (rest, _) = words.ranks.steps.strip_first(rest)?;
    let span = text.len() - stage.len()..text.len() - rest.len();
    Some(Rank { span, stage: Some(amount), ..from.clone() })
}

fn numbered(text: &str, Figure { span, amount }: &Figure, words: &Vocabulary) -> Option<Rank> {
    let ranks = &words.ranks;
    let (before, after) =
        (text[..span.start].trim_end_matches(' '), text[span.end..].trim_start_matches(' '));
    let end_of = |rest: &str| text.len() - rest.len();
    let in_realm = |(rest, _)| {
        let start =
            words.numbers.ordinal.strip_last(before).map_or(before.len(), |(rest, _)| rest.len());
        in_realm(text, start..end_of(rest), *amount, words)
            .filter(|rank| start == before.len() || ranks.realms.has(&rank.realm))
    };
    if let Some(rank) = ranks.steps.strip_first(after).and_then(in_realm) {
        // 三层巅峰 is still the third.
        let end = ranks
            .stages
            .strip_first(&text[rank.span.end..])
            .map_or(rank.span.end, |(rest, _)| end_of(rest));
        return Some(Rank { span: rank.span.start..end, ..rank });
    }
    // 四阶异能者 and 三品炼丹师: a number is the whole rank, and each craft has its own.
    let is_plain = amount.exact().is_some() && !words.numbers.ordinal.ends(before);
    if let Some((rest, &is_rising)) = ranks.tiers.strip_first(after).filter(|_| is_plain) {
        let craft = ranks.crafts.strip_first(rest).map_or(rest, |(after, _)| after);
        let is_tier = craft.len() < rest.len() || !ranks.after_level.starts(after);
        let ladder =
            if craft.len() < rest.len() { &rest[..rest.len() - craft.len()] } else { TIER };
        // In some books the ninth grade is the highest, and in others the lowest.
        let (realm, stage) =
            if is_rising { ("", Some(*amount)) } else { (&text[span.start..end_of(rest)], None) };
        if is_tier {
            return Some(Rank {
                span: span.start..end_of(craft),
                ladder: ladder.to_owned(),
                realm: realm.to_owned(),
                stage,
            });
        }
    }
    let start = ranks.before_level.strip_last(before).map(|(rest, _)| rest.len());
    let end = ranks.after_level.strip_first(after).map(|(rest, _)| end_of(rest));
    let is_level = (start.is_some() || end.is_some()) && is_plain;
    is_level.then(|| Rank::level(start.unwrap_or(span.start)..end.unwrap_or(span.end), *amount))
}

/// The rank whose stage is at `stage`, if the name of a realm stands beside it.
fn in_realm(text: &str, stage: Span, amount: Amount, words: &Vocabulary) -> Option<Rank> {
    let ranks = &words.ranks;
    let rank = |span: Span, realm: &str| {
        let ladder = ranks.realms.get(realm).map_or(REALM, |(ladder, ..)| ladder).to_owned();
        Some(Rank { span, ladder, realm: realm.to_owned(), stage: Some(amount) })
    };
    // English puts the stage first: "late Foundation Establishment".
    let after = text[stage.end..].trim_start_matches([' ', '-']);
    if let Some((rest, _)) =
        ranks.realms.strip_first(after).filter(|_| after.starts_with(|c: char| c.is_ascii()))
    {
        return rank(stage.start..text.len() - rest.len(), &after[..after.len() - rest.len()]);
    }
    let before = text[..stage.start].trim_end_matches([' ', '·']);
    let stem = ranks.suffixes.strip_last(before).map_or(before, |(rest, _)| rest.trim_end());
    if let Some((rest, _)) = ranks.realms.strip_last(stem) {
        return rank(rest.len()..stage.end, &stem[rest.len()..]);
    }
    // A realm of the book's own is two characters that are no grammar.
    let (start, _) = stem.char_indices().nth_back(1)?;
    let (realm, lexicon) = (&stem[start..], Lexicon::of(Language::Simplified));
    let is_grammar = |(at, c): (usize, char)| {
        !is_cjk(c)
            || !lexicon
                .classes(&realm[at..at + c.len_utf8()])
                .is_disjoint(Class::Function | Class::Goes | Class::Locative | Class::Negation)
    };
    let is_realm = lexicon.classes(realm).is_empty()
        && !realm.char_indices().any(is_grammar)
        && !ranks.links.ends(stem)
        && !words.grammar.links.ends(stem);
    rank(start..stage.end, realm).filter(|_| is_realm)
}
