//! The few CSS properties that mean emphasis or a horizontal rule. E-books set both by class.

use std::collections::HashMap;

use enumset::EnumSet;

use crate::text::markup::Emphasis;
use crate::text::pattern;

/// How the style rules make an element look.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub set: EnumSet<Emphasis>,
    pub unset: EnumSet<Emphasis>,
    pub borders: EnumSet<Side>,
    /// The sides on which `::before` or `::after` draws an ornament.
    pub ornaments: EnumSet<Side>,
    pub is_raised: bool,
    pub is_hidden: bool,
}

#[derive(enumset::EnumSetType)]
pub enum Side {
    Top,
    Bottom,
    LeftOrRight,
}

fn properties(declarations: &str) -> impl Iterator<Item = (String, String)> {
    declarations.split(';').filter_map(|declaration| {
        let (name, value) = declaration.split_once(':')?;
        let value = value.trim().trim_end_matches("!important").trim();
        Some((name.trim().to_lowercase(), value.to_lowercase()))
    })
}

impl Look {
    pub fn of(declarations: &str) -> Self {
        let mut look = Self::default();
        for (name, value) in properties(declarations) {
            let words = || value.split_whitespace();
            let is_drawn = words()
                .any(|word| ["solid", "double", "dotted", "dashed"].contains(&word))
                && !words().any(|word| ["0", "0px", "0pt", "transparent"].contains(&word));
            match name.trim_end_matches("-style") {
                "font" => {
                    let is_slanted = words().any(|word| ["italic", "oblique"].contains(&word));
                    look.put(Emphasis::Italic, is_slanted);
                }
                "font-weight" => {
                    let is_heavy = value.parse().is_ok_and(|weight: u32| weight >= 600);
                    look.put(Emphasis::Bold, is_heavy || value.starts_with("bold"));
                }
                "vertical-align" => look.is_raised |= value == "super",
                "top" => look.is_raised |= value.starts_with('-'),
                "display" => look.is_hidden = value == "none",
                "border-top" if is_drawn => look.borders |= Side::Top,
                "border-bottom" if is_drawn => look.borders |= Side::Bottom,
                "border-left" | "border-right" if is_drawn => look.borders |= Side::LeftOrRight,
                _ => {}
            }
        }
        look
    }

    fn put(&mut self, kind: Emphasis, is_on: bool) {
        *if is_on { &mut self.set } else { &mut self.unset } |= kind;
    }

    /// This look, overridden by a later rule.
    pub fn then(self, later: Self) -> Self {
        Self {
            set: (self.set - later.unset) | later.set,
            unset: (self.unset - later.set) | later.unset,
            borders: self.borders | later.borders,
            ornaments: self.ornaments | later.ornaments,
            is_raised: self.is_raised || later.is_raised,
            is_hidden: self.is_hidden || later.is_hidden,
        }
    }
}

/// A style sheet's rules by selector: `tag`, `.class` or `tag.class`.
#[derive(Default)]
pub struct Sheet(HashMap<String, Look>);

impl Sheet {
    pub fn read(source: &str) -> Self {
        pattern!(COMMENT, r"(?s)/\*.*?(?:\*/|$)");
        let mut sheet = Self::default();
        for rule in COMMENT.replace_all(source, "").split('}') {
            let Some((head, declarations)) = rule.rsplit_once('{') else { continue };
            let look = Look::of(declarations);
            // Skip the start of an enclosing block such as @media, or an @import.
            for selector in head.rsplit(['{', ';']).next().unwrap_or_default().split(',') {
                sheet.add(selector.trim(), look, declarations);
            }
        }
        sheet
    }

    fn add(&mut self, selector: &str, look: Look, declarations: &str) {
        let last = selector.rsplit([' ', '>', '+', '\n']).next().unwrap_or_default();
        let (name, pseudo) = last.split_once(':').unwrap_or((last, ""));
        // A selector such as `div p` does not apply to every `p`.
        if last != selector && !name.contains('.') {
            return;
        }
        let generates_block = || {
            let mut all = properties(declarations);
            all.any(|(name, value)| name == "display" && value == "block")
                && properties(declarations).any(|(name, value)| {
                    name == "content"
                        && !value.trim_matches(['"', '\'', ' ']).is_empty()
                        && value != "none"
                })
        };
        let ornament = |side: Side| Look { ornaments: side.into(), ..Look::default() };
        let look = match pseudo.trim_start_matches(':') {
            "" => look,
            "before" if generates_block() => ornament(Side::Top),
            "after" if generates_block() => ornament(Side::Bottom),
            _ => return,
        };
        let known = self.0.entry(name.to_owned()).or_default();
        *known = known.then(look);
    }

    pub fn look(&self, tag: &str, classes: &str) -> Look {
        let by_class = classes
            .split_whitespace()
            .flat_map(|class| [format!(".{class}"), format!("{tag}.{class}")]);
        let found = [tag.to_owned()]
            .into_iter()
            .chain(by_class)
            .filter_map(|selector| self.0.get(&selector));
        found.fold(Look::default(), |look, later| look.then(*later))
    }
}
