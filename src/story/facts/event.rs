//! Events on the timeline.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Canon, Claim, FactKey, Kind, NameOf, Parts, Repeat, fill};
use crate::msg;
use crate::story::PlacedFact;
use crate::text::{Message, name_key};

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "event"))]
pub struct EventDelta {
    pub time: Option<String>,
    /// Days since the story began
    pub day: Option<i64>,
    pub location: Option<String>,
    pub event: Option<String>,
    #[serde(default)]
    pub flashback: bool,
    #[schemars(extend("x-unlisted" = true))]
    pub evidence: Option<String>,
}

pub(super) struct EventFacts;

impl Kind for EventFacts {
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c> {
        let Claim::Event { time, location, event, .. } = claim else { return Parts::default() };
        Parts::default().texts(time).texts(location).texts(event)
    }

    /// Events change no state. The timeline lists them as they are.
    fn apply(&self, _: &mut Canon, _: &PlacedFact) {}

    fn describe(&self, claim: &Claim, _: NameOf<'_>) -> Option<Message> {
        let Claim::Event { time, location, event, .. } = claim else { return None };
        let texts: Vec<_> = [time, location, event].into_iter().flatten().collect();
        Some(msg!("fact-event", event = texts))
    }

    fn key(&self, claim: &Claim) -> Option<FactKey> {
        let Claim::Event { time, location, event, .. } = claim else { return None };
        let name = [event, time, location].into_iter().flatten().next();
        Some(FactKey::new("event", [], name.map(|name| name_key(name)).unwrap_or_default()))
    }

    fn inherit(&self, claim: &mut Claim, earlier: &Claim) {
        if let Claim::Event { time, day, location, .. } = claim
            && let Claim::Event { time: old_time, day: old_day, location: old_place, .. } = earlier
        {
            fill(time, old_time);
            fill(day, old_day);
            fill(location, old_place);
        }
    }

    fn repeat(&self, _: &Claim) -> Repeat {
        Repeat::Series
    }

    fn can_contradict(&self, claim: &Claim) -> bool {
        matches!(claim, Claim::Event { day: Some(_), .. })
    }
}
