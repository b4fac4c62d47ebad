//! The person whom a word or a clause is taken to mean.

/// How sure the parser is about the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The likeliest of several.
    Guessed,
    /// Through a pronoun, a dropped subject or turn-taking, with no rival.
    Inferred,
    Named,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who<P> {
    Known(P, Certainty),
    /// Somebody who is not on file, or not called by name.
    Stranger,
}

impl<P: Copy> Who<P> {
    pub fn person(self) -> Option<P> {
        match self {
            Self::Known(person, _) => Some(person),
            Self::Stranger => None,
        }
    }

    /// The person, unless it is only a guess.
    pub fn likely(self) -> Option<(P, Certainty)> {
        match self {
            Self::Known(person, certainty) if certainty > Certainty::Guessed => {
                Some((person, certainty))
            }
            _ => None,
        }
    }

    pub(super) fn at_most(self, limit: Certainty) -> Self {
        match self {
            Self::Known(person, certainty) => Self::Known(person, certainty.min(limit)),
            Self::Stranger => self,
        }
    }
}
