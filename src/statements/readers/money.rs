//! Balances, what is gained and spent, and prices.

use std::collections::{BTreeSet, HashSet};

use crate::prose::{Class, Span};
use crate::statements::chapter::{Chapter, MARKS, Spot};
use crate::statements::figures::Figure;
use crate::statements::holder::{Holder, PLAYER};
use crate::statements::vocabulary::{Flow, Vocabulary};
use crate::statements::{Statement, Topic, Verb};
use crate::text::{Language, fold, is_cjk};

/// In characters: how much of the name of a thing for sale is kept.
const GOODS_LEN: usize = 3;
const MAX_GOODS_LEN: usize = 20;

/// A figure with its currency, in either order: 三十块灵石, 积分：120.
pub struct Money<'a> {
    pub span: Span,
    pub currency: &'a str,
    /// The sign, or the linking words, between a currency and the figure after it.
    flow: Option<Flow>,
}

pub fn money<'a>(chapter: &Chapter<'a>, figure: &Figure) -> Option<Money<'a>> {
    let (words, text) = (&chapter.words.money, chapter.folded());
    let rest = chapter.rest(&figure.span);
    let counted = words.counters.strip_first(rest).map(|(rest, _)| rest.trim_start_matches(' '));
    if let Some((rest, currency)) =
        counted.into_iter().chain([rest]).find_map(|rest| words.currencies.strip_first(rest))
    {
        return Some(Money {
            span: figure.span.start..chapter.start_of(rest),
            currency,
            flow: None,
        });
    }
    let mut before = text[..figure.span.start].trim_end_matches([' ', '：', ':', '×', 'x', '*']);
    let mut flow = None;
    while let Some((rest, found)) = words.flows.strip_last(before) {
        (before, flow) = (rest.trim_end_matches([' ', '：', ':']), flow.or(Some(*found)));
    }
    let (rest, currency) = words.currencies.strip_last(before)?;
    let is_count = chapter.duration(figure).is_none()
        && (counted.is_some() || !chapter.rest(&figure.span).starts_with(is_cjk));
    is_count.then(|| Money {
        span: rest.len()..counted.map_or(figure.span.end, |rest| chapter.start_of(rest)),
        currency,
        flow,
    })
}

/// The usual name of the currency that `name` is.
pub fn currency(name: &str) -> Option<&'static str> {
    Vocabulary::of(Language::guess(name)).money.currencies.get(&fold(name)).map(String::as_str)
}

pub fn read(chapter: &Chapter<'_>) -> Vec<Statement> {
    let (words, text) = (&chapter.words.money, chapter.folded());
    let figures = chapter.figures.iter();
    let mut statements: Vec<_> = figures
        .filter_map(|figure| price(chapter, figure).or_else(|| balance(chapter, figure)))
        .collect();
    let sentence = |at| chapter.document.sentence_at(at).map(|sentence| sentence.span.start);
    let changes = statements.iter().filter(|statement| statement.verb == Verb::Changes);
    let counted: HashSet<_> = changes.map(|change| sentence(change.offset)).collect();
    let named: Vec<(Span, &String)> = words.currencies.find(text).collect();
    let currencies: BTreeSet<&String> = named.iter().map(|(_, currency)| *currency).collect();
    // A purchase that names no currency may be in any of them.
    let unnamed = words
        .trades
        .find(text)
        .flat_map(|(span, _)| currencies.iter().map(move |currency| (span.clone(), *currency)));
    let uncounted = named
        .iter()
        .cloned()
        .chain(unnamed)
        .filter(|(span, _)| !counted.contains(&sentence(span.start)));
    statements.extend(uncounted.filter_map(|(span, currency)| dealing(chapter, span, currency)));
    statements.sort_by_key(|statement| (statement.offset, statement.amount.is_some()));
    // One unknown change explains as much as several.
    let mut unknown = HashSet::new();
    statements.retain(|statement| match statement.amount {
        None => unknown.insert(statement.key.clone()),
        Some(_) => {
            unknown.remove(&statement.key);
            true
        }
    });
    statements
}

fn balance(chapter: &Chapter<'_>, figure: &Figure) -> Option<Statement> {
    let (words, money) = (&chapter.words.money, money(chapter, figure)?);
    let spot = chapter.spot(money.span).filter(|spot| chapter.tense(spot) == Some(Verb::Is))?;
    let led = words.flows.strip_last(chapter.words.grammar.of.trim_end(spot.before));
    let flow = money.flow.or(led.map(|(_, flow)| *flow))?;
    let before = led.map_or(spot.before, |(rest, _)| rest.trim_end_matches(MARKS));
    let before = chapter.words.grammar.notices.trim_start(before).trim_start_matches(MARKS);
    let own = || {
        chapter.is_notice(spot.word).then_some(PLAYER).or(chapter.guessed()).filter(|_| {
            let is_addressed =
                chapter.is_notice(spot.word) && chapter.words.grammar.player.starts(before);
            is_addressed
                || words.links.trim_end(chapter.words.grammar.links.trim_end(before)).is_empty()
        })
    };
    let mut holder = chapter.linked(&spot, before, &words.links).or_else(own)?;
    // Whose money it is goes without saying, where the narration speaks of it.
    holder.is_sure |= spot.word.is_narrated() && Some(holder.name) == chapter.viewpoint();
    let (verb, amount) = match flow {
        Flow::Has => (Verb::Is, figure.amount),
        Flow::Gains => (Verb::Changes, figure.amount),
        Flow::Spends => (Verb::Changes, -figure.amount),
    };
    let statement = chapter.statement(&spot, Topic::Balance, Some(amount));
    Some(holder.of(Statement { key: money.currency.to_owned(), verb, ..statement }))
}

/// Money changes hands, and the sentence does not plainly say how much. That still explains a new balance.
fn dealing(chapter: &Chapter<'_>, span: Span, currency: &str) -> Option<Statement> {
    let spot = chapter
        .spot(span)
        .filter(|spot| chapter.words.money.dealings.is_in(chapter.sentence(spot)))?;
    // It comes before any balance that its own sentence gives.
    let offset = spot.word.sentence().span.start;
    let statement = Statement {
        key: currency.to_owned(),
        verb: Verb::Changes,
        offset,
        ..chapter.statement(&spot, Topic::Balance, None)
    };
    Some(Holder { is_sure: false, ..PLAYER }.of(statement))
}

/// 一颗聚气丹要三十灵石, 聚气丹售价三十灵石.
fn price(chapter: &Chapter<'_>, figure: &Figure) -> Option<Statement> {
    let words = &chapter.words.money;
    let money = money(chapter, figure).filter(|money| money.span.start == figure.span.start)?;
    let spot: Spot<'_> =
        chapter.spot(money.span).filter(|spot| chapter.tense(spot) != Some(Verb::Was))?;
    let goods = words.costs.trim_end(spot.before);
    let is_each = words.each.find(goods).last().map(|(each, _)| &goods[each.end..]);
    let goods =
        is_each.or(Some(goods).filter(|_| words.priced.is_in(&spot.before[goods.len()..])))?.trim();
    let start = goods
        .char_indices()
        .nth_back(GOODS_LEN - 1)
        .filter(|_| goods.ends_with(is_cjk))
        .map_or(0, |(at, _)| at);
    let name = chapter.word_at(chapter.end_of(goods).checked_sub(1)?)?;
    let is_thing = (2..=MAX_GOODS_LEN).contains(&goods.chars().count())
        && !name.is_somebody()
        && !name.is(Class::Function | Class::Verb)
        && !words.flows.ends(goods);
    is_thing.then(|| Statement {
        key: goods[start..].to_owned(),
        meaning: money.currency.to_owned(),
        ..chapter.statement(&spot, Topic::Price, Some(figure.amount))
    })
}
