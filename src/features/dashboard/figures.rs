//! The figures that a book keeps giving, such as a rank or a balance, and the history of one.

use super::cast::{CastCache, called, is_secret_alias};
use super::{Paged, Paging};
use crate::book::Result;
use crate::features::query::{QuantityView, Snapshot, StatementView};
use crate::features::stated::{Known, Placed, in_ladder_order};
use crate::statements::{Dated, Rank, Statement, Topic, currency};
use crate::store::projection::Selection;
use crate::story::EntityKind;
use crate::text::{Argument, name_key};

const MAX_VALUES: u32 = 80;
/// How many gains and losses are passed over to reach a figure's latest value.
const MAX_SKIPPED: u32 = 12;

#[derive(Clone, PartialEq)]
pub struct FigureName {
    /// Empty for a figure that is nobody's.
    pub owner: String,
    pub topic: Topic,
    pub key: String,
}

impl FigureName {
    /// That of a declared quantity.
    pub fn of_balance(owner: &str, name: &str) -> Self {
        let key = currency(name).unwrap_or(name).to_owned();
        Self { owner: owner.to_owned(), topic: Topic::Balance, key }
    }

    pub fn of_rank(owner: &str, realm: &str) -> Self {
        let rank = Statement::declared(owner, Topic::Rank, realm);
        let key = rank.map_or(Rank::REALMS.to_owned(), |rank| rank.key);
        Self { owner: owner.to_owned(), topic: Topic::Rank, key }
    }
}

pub struct Figure {
    pub name: FigureName,
    pub label: Argument,
    pub latest: String,
}

enum Source {
    Stated(Selection),
    Declared(QuantityView),
}

/// Those that are given most often come first, and then the declared quantities.
pub fn figures(snapshot: &Snapshot, cast: &CastCache, paging: Paging) -> Result<Paged<Figure>> {
    let (prose, people) = (snapshot.prose()?, cast.people(snapshot.book, snapshot.at)?);
    // A count is known only by the characters after its number, which make no name for it.
    let stated = snapshot.book.db.figures(snapshot.at)?.into_iter();
    let stated = stated.filter(|figure| figure.topic != Topic::Count).map(Source::Stated);
    let sources = stated.chain(snapshot.quantities(None)?.into_iter().map(Source::Declared));
    let sources = sources.collect();
    let mut page = paging.of(sources, |source| {
        Ok(match source {
            Source::Stated(selection) => {
                let latest = prose.select(&selection, MAX_SKIPPED)?.into_iter();
                latest.map(|it| it.dated).find(|it| it.is_figure()).map(|dated| {
                    let known = called(&people, &dated.subject)
                        .filter(|it| !is_secret_alias(snapshot, &it.person.name, &dated.subject));
                    let owner = known.map_or(&dated.subject, |known| &known.person.name).clone();
                    let name = FigureName { owner, topic: dated.topic, key: dated.key.clone() };
                    let StatementView { label, value, .. } = dated.into();
                    Figure { name, label, latest: value }
                })
            }
            Source::Declared(quantity) => Some(Figure {
                name: FigureName::of_balance(&quantity.owner.unwrap_or_default(), &quantity.name),
                latest: quantity.balance.to_string(),
                label: quantity.name.into(),
            }),
        })
    })?;
    // One figure may be given under two of its owner's names.
    let mut seen = Vec::new();
    page.items.retain(|figure| {
        let is_new = !seen.contains(&figure.name);
        seen.push(figure.name.clone());
        is_new
    });
    Ok(page)
}

/// The latest values in story order, each with its height on a chart.
pub fn figure(
    snapshot: &Snapshot,
    cast: &CastCache,
    FigureName { owner, topic, key }: &FigureName,
) -> Result<Vec<(StatementView, f64)>> {
    let (db, people) = (snapshot.book.db, cast.people(snapshot.book, snapshot.at)?);
    let known = called(&people, owner);
    let mut names = known.map_or_else(|| vec![owner.clone()], Known::names);
    names.retain(|name| !is_secret_alias(snapshot, name, owner));
    let on_file = match db.identify(EntityKind::Character, owner, snapshot.at)?[..] {
        [id] => Some(id),
        _ => known.and_then(|known| known.id),
    };
    let card_name = on_file.map(|id| db.name(id)).transpose()?.unwrap_or_default();
    let on_file = on_file.filter(|_| !is_secret_alias(snapshot, &card_name, owner));
    let values = snapshot.prose()?.figure(&names, on_file, (*topic, key), MAX_VALUES)?;
    let heights = heights(&values);
    Ok(values.into_iter().map(Into::into).zip(heights).collect())
}

/// A rank's height is its realm's place on the ladder, and its stage within that.
fn heights(values: &[Placed]) -> Vec<f64> {
    let amount = |dated: &Dated| dated.amount.map_or(0.0, |it| it.low.midpoint(it.high));
    let values = Vec::from_iter(values.iter().map(|value| &value.dated));
    let realm = |dated: &&Dated| match dated.topic {
        Topic::Rank if dated.key.is_empty() => name_key(&dated.value),
        Topic::Rank => dated.meaning.clone(),
        _ => String::new(),
    };
    let realms = Vec::from_iter(values.iter().map(realm));
    let ladder = in_ladder_order(realms.iter().map(String::as_str));
    let stages = values.iter().map(|dated| amount(dated)).fold(0.0, f64::max) + 1.0;
    let height = |(dated, realm): (&&Dated, &String)| {
        ladder.iter().position(|it| it == realm).unwrap_or(0) as f64 * stages + amount(dated)
    };
    values.iter().zip(&realms).map(height).collect()
}
