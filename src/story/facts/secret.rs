//! Secrets, and who knows them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Canon, Claim, FactKey, Kind, NameOf, OnEvidenceLoss, Parts, fill};
use crate::msg;
use crate::story::{EntityId, EntityKind, Established, PlacedFact, Position, vocabulary};
use crate::text::Message;

vocabulary!(
    /// `Knows` and `Unaware` state how things stand; the others happen in a scene.
    Mode { Knows, Unaware, Learn, Use, Reveal }
);

impl Mode {
    /// Whether the person knows the secret afterwards; `None` if nothing changes.
    pub fn leaves_knowing(self) -> Option<bool> {
        match self {
            Self::Knows | Self::Learn => Some(true),
            Self::Unaware => Some(false),
            Self::Use | Self::Reveal => None,
        }
    }
}

vocabulary!(
    #[derive(Default)]
    SceneMode {
        #[default]
        Learn,
        Use,
        Reveal
    }
);

impl From<SceneMode> for Mode {
    fn from(mode: SceneMode) -> Self {
        match mode {
            SceneMode::Learn => Self::Learn,
            SceneMode::Use => Self::Use,
            SceneMode::Reveal => Self::Reveal,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-primary" = "fact"))]
pub struct SecretDelta {
    pub fact: String,
    /// Each: words that give it away when in one sentence
    #[serde(default)]
    pub tells: Vec<String>,
    #[serde(default)]
    #[schemars(extend("x-split" = true))]
    pub known_by: Vec<String>,
    pub reveal_at: Option<u32>,
    /// Keep out of replies until chapter revealAt
    pub hidden: Option<bool>,
    #[schemars(extend("x-unlisted" = true))]
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KnowledgeDelta {
    pub who: String,
    /// Same wording each time
    pub fact: String,
    #[serde(default)]
    #[schemars(extend("x-joined" = true))]
    pub mode: SceneMode,
    /// A character who knows it
    pub told_by: Option<String>,
    /// How they saw, read or worked it out
    pub witnessed_by: Option<String>,
    pub evidence: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Secret {
    /// Sets of words that give it away when they occur in one sentence.
    pub tells: Vec<String>,
    pub reveal_at: Option<u32>,
    pub hidden: bool,
    /// Where it was first declared.
    pub since: Option<Established>,
}

impl Secret {
    pub fn is_hidden_in(&self, chapter: u32) -> bool {
        self.hidden && self.reveal_at.is_none_or(|reveal_at| chapter < reveal_at)
    }
}

/// Whether one person knows one secret.
#[derive(Clone, Debug, PartialEq)]
pub struct Knowledge {
    /// False when the person is on record as not knowing.
    pub knows: bool,
    pub since: Established,
    pub order: (Position, usize),
    pub told_by: Option<EntityId>,
    pub witnessed_by: Option<String>,
}

impl Canon {
    pub fn knows(&self, who: EntityId, secret: EntityId) -> bool {
        self.knowledge.get(&(who, secret)).is_some_and(|knowledge| knowledge.knows)
    }

    /// The secrets that `who` knows, or is on record as not knowing, in story order.
    pub fn secrets_of(&self, who: EntityId, knows: bool) -> Vec<EntityId> {
        let all = self.knowledge.range((who, EntityId(0))..=(who, EntityId(u32::MAX)));
        let mut found: Vec<_> = all.filter(|(_, knowledge)| knowledge.knows == knows).collect();
        found.sort_by_key(|(_, knowledge)| knowledge.order);
        found.into_iter().map(|(&(_, secret), _)| secret).collect()
    }
}

impl Claim {
    pub fn secret(&self) -> Option<EntityId> {
        match self {
            Self::Secret { secret, .. } | Self::Knowledge { secret, .. } => Some(*secret),
            _ => None,
        }
    }

    /// The secret that the claim declares hidden.
    pub fn hidden_secret(&self) -> Option<EntityId> {
        self.secret().filter(|_| matches!(self, Self::Secret { hidden: Some(true), .. }))
    }
}

impl FactKey {
    /// Knowing and not knowing are two values of one thing, so they share a key.
    pub fn knowledge(who: EntityId, secret: EntityId, mode: Mode) -> Self {
        let mode = if mode == Mode::Unaware { Mode::Knows } else { mode };
        Self::new("knowledge", [who, secret], mode.as_str())
    }
}

pub(super) struct SecretFacts;

impl Kind for SecretFacts {
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c> {
        match claim {
            Claim::Secret { secret, tells, reveal_at, .. } => {
                Parts::naming(EntityKind::Secret, [secret]).texts(tells).due(reveal_at)
            }
            Claim::Knowledge { who, secret, told_by, witnessed_by, .. } => {
                Parts::naming(EntityKind::Character, [who])
                    .and_naming(EntityKind::Character, told_by)
                    .and_naming(EntityKind::Secret, [secret])
                    .texts(witnessed_by)
            }
            _ => Parts::default(),
        }
    }

    fn apply(&self, canon: &mut Canon, placed: &PlacedFact) {
        let Some(id) = placed.fact.claim.secret() else { return };
        let secret = canon.secrets.entry(id).or_default();
        secret.since.get_or_insert_with(|| placed.into());
        match &placed.fact.claim {
            Claim::Secret { tells, reveal_at, hidden, .. } => {
                secret.reveal_at = reveal_at.or(secret.reveal_at);
                secret.hidden = hidden.unwrap_or(secret.hidden);
                if !tells.is_empty() {
                    secret.tells.clone_from(tells);
                }
            }
            Claim::Knowledge { who, mode, told_by, witnessed_by, .. } => {
                let Some(knows) = mode.leaves_knowing() else { return };
                // Hearing it a second time does not change when they learned it.
                if knows && canon.knows(*who, id) {
                    return;
                }
                let knowledge = Knowledge {
                    knows,
                    since: placed.into(),
                    order: (placed.position, placed.fact.order().0),
                    told_by: *told_by,
                    witnessed_by: witnessed_by.clone(),
                };
                canon.knowledge.insert((*who, id), knowledge);
            }
            _ => {}
        }
    }

    fn describe(&self, claim: &Claim, name_of: NameOf<'_>) -> Option<Message> {
        let fact = name_of(claim.secret()?);
        let Claim::Knowledge { who, mode, .. } = claim else {
            return Some(msg!("fact-secret", fact = fact));
        };
        let name = name_of(*who);
        Some(match mode {
            Mode::Knows => msg!("fact-knows", name = name, fact = fact),
            Mode::Unaware => msg!("fact-unaware", name = name, fact = fact),
            Mode::Learn => msg!("fact-learns", name = name, fact = fact),
            Mode::Use => msg!("fact-uses", name = name, fact = fact),
            Mode::Reveal => msg!("fact-reveals", name = name, fact = fact),
        })
    }

    fn key(&self, claim: &Claim) -> Option<FactKey> {
        let Claim::Knowledge { who, secret, mode, .. } = *claim else { return None };
        Some(FactKey::knowledge(who, secret, mode))
    }

    fn inherit(&self, claim: &mut Claim, earlier: &Claim) {
        if let Claim::Secret { tells, reveal_at, hidden, .. } = claim
            && let Claim::Secret {
                tells: old_tells, reveal_at: old_reveal, hidden: old_hidden, ..
            } = earlier
        {
            fill(reveal_at, old_reveal);
            fill(hidden, old_hidden);
            if tells.is_empty() {
                tells.clone_from(old_tells);
            }
        }
    }

    fn on_evidence_loss(&self, claim: &Claim) -> OnEvidenceLoss {
        match claim {
            Claim::Knowledge { mode: Mode::Learn | Mode::Use | Mode::Reveal, .. } => {
                OnEvidenceLoss::Retract
            }
            _ => OnEvidenceLoss::Keep,
        }
    }

    fn can_contradict(&self, _: &Claim) -> bool {
        true
    }
}
