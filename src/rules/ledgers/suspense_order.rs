//! A long-range question is opened before any question of the next shorter range.

use strum::VariantArray;

use crate::rules::prelude::*;
use crate::story::Layer;

pub const RULE: Rule = Rule {
    name: "suspense-order",
    severity: Severity::Info,
    reports: "A debt is planted in a `layer` before any debt has been planted in the next shorter one. The order is short, volume, part, cross-part, book",
    misses: "Debts with no `layer`",
    thresholds: &[],
    english: "
layer-early = “{ $name }” is a question of the { $layer } layer, but the book has none of the { $missing } layer yet.
    .hint = Readers care about a distant question once a nearer one has paid off. Plant that one first.
",
    chinese: "
layer-early = “{ $name }”是“{ $layer }”一级的悬念，但更近的“{ $missing }”一级还一个都没有。
    .hint = 近处的悬念兑现过，读者才会在意远处的。请先埋一个近一级的。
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
    let newly_opened = planted.clone().filter(|(.., layer)| !earlier.contains(layer));
    let findings = newly_opened.filter_map(|(fact, debt, layer)| {
        // A book of one part has no layers for parts.
        let exists = |layer: Layer| submission.background.has_parts || layer < Layer::Part;
        let missing = *Layer::VARIANTS.iter().rfind(|&&nearer| nearer < layer && exists(nearer))?;
        let name = submission.name(debt);
        let message = msg!("layer-early", name = name, layer = layer, missing = missing);
        let finding = RawFinding::new(message).about(debt).quoting(fact.quote());
        (!is_open(missing)).then(|| finding.identified_by(""))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::DebtTerms;

    #[test]
    fn layers_open_from_the_nearest() {
        let scene = |layer, opened: &[Layer]| {
            Scene::new(&RULE, &["[身世]"])
                .declare(planted(DebtTerms { layer: Some(layer), ..DebtTerms::default() }), "")
                .set(|scene| scene.background.layers_opened = opened.to_vec())
        };
        scene(Layer::Volume, &[]).assert_reports(&["潮。"]);
        scene(Layer::Volume, &[Layer::Short]).assert_quiet(&["潮。"]);
        scene(Layer::Book, &[Layer::Volume]).assert_quiet(&["潮。"]);
        scene(Layer::Book, &[Layer::Volume])
            .set(|scene| scene.background.has_parts = true)
            .assert_reports(&["潮。"]);
    }
}
