//! What each kind of fact must say about itself, and the methods of `Claim` that follow from it.

use super::{Canon, Claim};
use crate::msg;
use crate::story::{EntityId, EntityKind, PlacedFact};
use crate::text::{Argument, Message};

pub(super) type NameOf<'a> = &'a dyn Fn(EntityId) -> String;

/// The behaviour of one variant of `Claim`, or of a few that change the same state.
pub(super) trait Kind {
    /// Renaming, merging, renumbering, forking and exporting all work through these.
    fn parts<'c>(&self, claim: &'c mut Claim) -> Parts<'c>;

    /// Folds one fact into the state of the story. Facts arrive in story order.
    fn apply(&self, canon: &mut Canon, placed: &PlacedFact);

    /// `None` lists the kind and the names in it.
    fn describe(&self, claim: &Claim, name_of: NameOf<'_>) -> Option<Message>;

    /// `None` makes the key from the kind and its entities.
    fn key(&self, _claim: &Claim) -> Option<FactKey> {
        None
    }

    /// Fills in what `claim` leaves out from `earlier`, which has the same key.
    fn inherit(&self, _claim: &mut Claim, _earlier: &Claim) {}

    fn repeat(&self, _claim: &Claim) -> Repeat {
        Repeat::Correction
    }

    fn on_evidence_loss(&self, _claim: &Claim) -> OnEvidenceLoss {
        OnEvidenceLoss::Retract
    }

    /// Whether a rule checks later chapters against it. If so, changing it rechecks them.
    fn can_contradict(&self, _claim: &Claim) -> bool {
        false
    }
}

/// What a claim is about. Declaring a key again in a chapter replaces its facts there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FactKey {
    kind: &'static str,
    entities: Vec<EntityId>,
    label: String,
}

impl FactKey {
    pub(super) fn new(
        kind: &'static str,
        entities: impl IntoIterator<Item = EntityId>,
        label: impl Into<String>,
    ) -> Self {
        Self { kind, entities: entities.into_iter().collect(), label: label.into() }
    }
}

/// What it means when a chapter declares a key a second time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeat {
    /// The new value replaces the old.
    Correction,
    /// With other evidence, the value changes again, as when someone moves twice.
    Change,
    /// The amounts add up.
    Sum,
    /// Each is an event of its own.
    Series,
    /// Together the facts spell out one list, which is declared whole.
    WholeList,
}

/// What happens to a fact when a rewrite removes the sentence that it quotes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnEvidenceLoss {
    /// It was an event, and no longer happens.
    Retract,
    /// It says who someone is or how the world works.
    Keep,
    /// It is kept if it describes a character as they first enter the story.
    KeepForNewcomer,
}

/// The parts of a claim that an edit across the whole book may change.
#[derive(Default)]
pub(super) struct Parts<'c> {
    entities: Vec<(EntityKind, &'c mut EntityId)>,
    texts: Vec<&'c mut String>,
    due: Option<&'c mut u32>,
}

impl<'c> Parts<'c> {
    pub fn naming(kind: EntityKind, ids: impl IntoIterator<Item = &'c mut EntityId>) -> Self {
        Self::default().and_naming(kind, ids)
    }

    pub fn and_naming(
        mut self,
        kind: EntityKind,
        ids: impl IntoIterator<Item = &'c mut EntityId>,
    ) -> Self {
        self.entities.extend(ids.into_iter().map(|id| (kind, id)));
        self
    }

    pub fn texts(mut self, texts: impl IntoIterator<Item = &'c mut String>) -> Self {
        self.texts.extend(texts);
        self
    }

    pub fn due(self, chapter: &'c mut Option<u32>) -> Self {
        Self { due: chapter.as_mut(), ..self }
    }
}

/// Gives `value` the earlier one if it has none.
pub(super) fn fill<T: Clone>(value: &mut Option<T>, earlier: &Option<T>) {
    if value.is_none() {
        value.clone_from(earlier);
    }
}

impl Claim {
    /// The `kind` in its stored form.
    pub fn kind_name(&self) -> &'static str {
        self.into()
    }

    pub fn key(&self) -> FactKey {
        self.kind().key(self).unwrap_or_else(|| FactKey::new(self.kind_name(), self.entities(), ""))
    }

    pub fn describe(&self, name_of: NameOf<'_>) -> Message {
        self.kind().describe(self, name_of).unwrap_or_else(|| {
            let names: Vec<_> = self.entities().map(name_of).collect();
            msg!("labelled", label = Argument::Word(self.kind_name().to_owned()), value = names)
        })
    }

    pub fn inherit(&mut self, earlier: &Self) {
        self.kind().inherit(self, earlier);
    }

    pub fn repeat(&self) -> Repeat {
        self.kind().repeat(self)
    }

    pub fn on_evidence_loss(&self) -> OnEvidenceLoss {
        self.kind().on_evidence_loss(self)
    }

    pub fn can_contradict(&self) -> bool {
        self.kind().can_contradict(self)
    }

    /// Everyone and everything that it names.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> + use<> {
        let ids: Vec<_> = self.clone().entities_mut().into_iter().map(|(_, id)| *id).collect();
        ids.into_iter()
    }

    pub fn entities_mut(&mut self) -> Vec<(EntityKind, &mut EntityId)> {
        self.kind().parts(self).entities
    }

    /// Replaces the entity `old` with `new`.
    pub fn repoint(&mut self, old: EntityId, new: EntityId) {
        for (_, id) in self.entities_mut() {
            if *id == old {
                *id = new;
            }
        }
    }

    /// The author's own words in it.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        self.kind().parts(self).texts
    }

    /// Copies of those words, without the empty ones.
    pub fn texts(&self) -> Vec<String> {
        let mut claim = self.clone();
        claim.texts_mut().into_iter().map(std::mem::take).filter(|text| !text.is_empty()).collect()
    }

    /// The number of the chapter that it plans for, such as the one that pays a debt.
    pub fn due_mut(&mut self) -> Option<&mut u32> {
        self.kind().parts(self).due
    }
}
