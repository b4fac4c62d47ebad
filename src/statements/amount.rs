//! A figure as a range, so that a rough one can be compared with an exact one.

use std::ops::{Add, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Amount {
    pub low: f64,
    pub high: f64,
}

impl Amount {
    pub fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub fn between(one: f64, other: f64) -> Self {
        Self { low: one.min(other), high: one.max(other) }
    }

    pub fn exact(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_below(self, other: Self) -> bool {
        // Units make fractions, which do not add up exactly.
        self.high + 1e-6 < other.low
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.is_below(other) && !other.is_below(self)
    }

    pub fn widened(self, by: f64) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl Neg for Amount {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Sub for Amount {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul<f64> for Amount {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::between(self.low * factor, self.high * factor)
    }
}

impl std::iter::Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::default(), Add::add)
    }
}
