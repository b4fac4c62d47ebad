//! The chapter says what its outline forbids revealing.

use crate::msg;
use crate::prose::{Contract, Document, Sentence, Tell};
use crate::review::{Flag, Rule, Submission};
use crate::story::{EntityId, Severity};

pub const RULE: Rule = Rule {
    name: "forbidden-reveal",
    severity: Severity::Warning,
    reports: "One sentence has the key words of an entry under the outline's `禁止透露` or `must not reveal`, or a tell of the secret that the entry names",
    misses: "The same thing in other words, if it is not a secret with `tells`",
    figures: &[],
    english: "
reveal-forbidden = The outline forbids revealing “{ $entry }”, and this seems to.
    .hint = Hold it back, or change the outline. If the words mean something else here, waive this.
",
    chinese: "
reveal-forbidden = 章纲禁止透露“{ $entry }”，这里似乎写出来了。
    .hint = 请按下不表，或修改章纲。若这几个词在这里另有所指，请用 waive 放行。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<Flag> {
    let (document, outline) = (submission.document, submission.background.outline.as_deref());
    let mut flags = Vec::new();
    for entry in Contract::read(outline.unwrap_or_default(), document.language).forbidden {
        let mut tells = Tell::all_of(entry, &[], document.language);
        // 无, or "none".
        tells.retain(|tell| {
            tell.0.concat().chars().count() > 3 && tell.0 != ["none"] && tell.0 != ["nothing"]
        });
        let stated = Document::<EntityId>::plain(entry, document.language);
        for (id, secret) in &submission.before.secrets {
            let own = Tell::all_of(submission.name(*id), &secret.tells, document.language);
            if stated.giving_away(entry, &own).next().is_some() {
                tells.extend(own);
            }
        }
        let flag = |sentence: &Sentence| {
            Flag::new(
                None,
                msg!("reveal-forbidden", entry = entry),
                Some(document.slice(&sentence.span)),
            )
            .recalling(submission.chapter, entry)
        };
        let is_meant = |sentence: &&Sentence| {
            !tells.iter().all(|tell| tell.is_parted(entry, document, sentence))
        };
        flags.extend(document.giving_away(entry, &tells).filter(is_meant).map(flag));
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::scene::{FIRST, Scene};
    use crate::story::Claim;

    #[test]
    fn the_outline_is_law() {
        let scene = Scene::with(&["[城主是内奸]"])
            .earlier(Claim::Secret {
                secret: FIRST,
                tells: vec!["城主 通敌".to_owned()],
                reveal_at: None,
                hidden: None,
            })
            .set(|scene| {
                scene.background.outline = Some("- 禁止透露: 城主通敌；玉佩是钥匙；无".to_owned())
            });
        scene.assert_flags(&RULE, &["原来城主早已通敌。", "那枚玉佩竟是一把钥匙。"]);
        scene.assert_quiet(&RULE, &["城主收起玉佩。钥匙不见了，无人知晓。", "玉佩不是钥匙。"]);
    }
}
