//! A deep layer of suspense is opened before the one above it.

use strum::VariantArray;

use crate::msg;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Claim, Layer, Severity};

pub const RULE: Rule = Rule {
    name: "suspense-order",
    severity: Severity::Info,
    reports: "A debt is planted in a `layer` while the one before it (short, volume, part, cross-part, book) has never been opened",
    misses: "Debts with no `layer`",
    figures: &[],
    english: "
layer-early = “{ $name }” opens the { $layer } layer before any of the { $missing } layer.
    .hint = Readers care about a distant question once a nearer one has paid off. Plant that one first.
",
    chinese: "
layer-early = “{ $name }”开启了{ $layer }层悬念，但{ $missing }层还一个都没有。
    .hint = 近处的悬念兑现过，读者才会在意远处的。请先埋下那一层。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let planted = submission.facts.iter().filter_map(|fact| match &fact.claim {
        Claim::Planted { debt, terms } => Some((fact, *debt, terms.layer?)),
        _ => None,
    });
    let earlier = &submission.background.layers_opened;
    let is_open = |wanted: Layer| {
        earlier.contains(&wanted) || planted.clone().any(|(.., layer)| layer == wanted)
    };
    let flags = planted.clone().filter(|(.., layer)| !earlier.contains(layer)).filter_map(
        |(fact, debt, layer)| {
            // A book of one part has no layers for parts.
            let mut above = Layer::VARIANTS.iter().filter(|above| {
                **above < layer && (submission.background.has_parts || **above < Layer::Part)
            });
            let missing = above.next_back().filter(|above| !is_open(**above))?;
            let message = msg!(
                "layer-early",
                name = submission.name(debt),
                layer = layer,
                missing = *missing
            );
            Some(RawFinding::new(Some(debt), message, fact.quote()).identified_by(""))
        },
    );
    flags.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::{FIRST, Scene};
    use crate::story::DebtTerms;

    #[test]
    fn layers_open_from_the_nearest() {
        let scene = |layer, opened: &[Layer]| {
            let planted = Claim::Planted {
                debt: FIRST,
                terms: DebtTerms { layer: Some(layer), ..DebtTerms::default() },
            };
            Scene::with(&["[身世]"])
                .declare(planted, "")
                .set(|scene| scene.background.layers_opened = opened.to_vec())
        };
        scene(Layer::Volume, &[]).assert_flags(&RULE, &["潮。"]);
        scene(Layer::Volume, &[Layer::Short]).assert_quiet(&RULE, &["潮。"]);
        scene(Layer::Book, &[Layer::Volume]).assert_quiet(&RULE, &["潮。"]);
        scene(Layer::Book, &[Layer::Volume])
            .set(|scene| scene.background.has_parts = true)
            .assert_flags(&RULE, &["潮。"]);
    }
}
