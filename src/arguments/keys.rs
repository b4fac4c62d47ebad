//! Works out which field a key was meant for.

use serde_json::Value;

use super::shape::{Field, Kind, Record};
use super::synonyms::{SYNONYMS, is_misspelling};
use crate::text::name_key;

/// The fields that lead from an object to one nested inside it. A route never crosses a list.
pub type Route<'s> = Vec<&'s Field>;

type Matcher<'a> = &'a dyn Fn(&Field) -> bool;

pub fn record_at<'s>(scope: &'s Record, route: &[&'s Field]) -> &'s Record {
    record_of(route).unwrap_or(scope)
}

fn record_of<'s>(route: &[&'s Field]) -> Option<&'s Record> {
    route.last()?.shape.record()
}

/// The field that `key` means, if only one fits. The key was found at the end of `route`.
pub fn resolve<'s>(
    scope: &'s Record,
    route: &[&'s Field],
    key: &str,
    value: &Value,
) -> Option<Route<'s>> {
    let record = record_at(scope, route);
    if let Some(field) = record.field(key) {
        return Some([route, &[field]].concat());
    }
    let folded = name_key(key);
    let spelled = |field: &Field| name_key(&field.name) == folded;
    let synonym = |field: &Field| SYNONYMS.is_for_key(&folded, &field.name);
    let misspelt = |field: &Field| is_misspelling(&folded, &field.name);
    let here = children(scope, route);
    let below = descendants(scope, route);
    let above = ancestors(scope, route);
    let attempts: [(&[Route<'s>], Matcher<'_>); 6] = [
        (&here, &spelled),
        (&here, &synonym),
        (&above, &spelled),
        (&below, &spelled),
        (&below, &synonym),
        (&here, &misspelt),
    ];
    // An object cannot be meant for a scalar field, so `stats` is not taken for `status`.
    let takes = |field: &Field| {
        !value.is_object() || matches!(field.shape.kind, Kind::Record(_) | Kind::List(_))
    };
    attempts.iter().find_map(|(routes, matches)| {
        let fits = |field: &&Field| matches(field) && takes(field);
        let fitting: Vec<_> =
            routes.iter().filter(|route| route.last().is_some_and(fits)).collect();
        let nearest = fitting.iter().map(|route| route.len()).min()?;
        let mut nearest = fitting.into_iter().filter(|route| route.len() == nearest);
        nearest.next().filter(|_| nearest.next().is_none()).cloned()
    })
}

fn children<'s>(scope: &'s Record, route: &[&'s Field]) -> Vec<Route<'s>> {
    record_at(scope, route).fields.iter().map(|field| [route, &[field]].concat()).collect()
}

/// The fields one object down, and the lists two down: `planted` is unmistakable, `name` is not.
fn descendants<'s>(scope: &'s Record, route: &[&'s Field]) -> Vec<Route<'s>> {
    let inside = |routes: &[Route<'s>]| -> Vec<Route<'s>> {
        let objects = routes.iter().filter(|route| record_of(route).is_some());
        objects.flat_map(|route| children(scope, route)).collect()
    };
    // A key moves into a card only from that character's entry. `items` directly in `deltas`
    // belongs to nobody.
    let record = record_at(scope, route);
    let is_card = |route: &Route<'s>| record_of(route).is_some_and(|inner| inner.open);
    let mut entrances = children(scope, route);
    entrances.retain(|route| record.takes_any_key() || !is_card(route));
    let mut routes = inside(&entrances);
    let is_list = |route: &Route<'s>| {
        route.last().is_some_and(|field| matches!(field.shape.kind, Kind::List(_)))
    };
    routes.extend(inside(&routes).into_iter().filter(is_list));
    routes
}

/// The fields of the enclosing objects. On a card any key may be the author's own, so nothing
/// leaves the card: a character's `title` is not the chapter's.
fn ancestors<'s>(scope: &'s Record, route: &[&'s Field]) -> Vec<Route<'s>> {
    let on_card = record_at(scope, route).open;
    let enclosing = (0..route.len()).rev().map(|length| &route[..length]);
    let reachable =
        enclosing.take_while(|outer| !on_card || record_at(scope, outer).takes_any_key());
    let is_entered =
        |candidate: &Route<'s>| route.iter().zip(candidate).all(|(a, b)| a.name == b.name);
    reachable
        .flat_map(|outer| children(scope, outer))
        .filter(|candidate| !is_entered(candidate))
        .collect()
}
