### Repairs to a text that was sent, and guards for the text that it replaces

cleaned-heading = 已去掉正文开头的标题行“{ $line }”，导出时会自动加上标题。
cleaned-title = 标题“{ $given }”里的章号和标记已去掉。
cleaned-reasoning = 已从正文里去掉模型的思考过程，共 { $count } 个字符。
cleaned-fence = 已去掉包在正文外面的代码块标记。
cleaned-escapes = 正文里的换行写成了 \n 两个字符，已改回真正的换行。
cleaned-remark = “{ $line }”不是故事内容，已去掉。
cleaned-footer = 已去掉章末的“{ $line }”。
draft-edited-by-hand = 作者手动改过{ $chapter }的草稿。
    .hint = 不传 text、改传 useDraft: true 即可提交这份草稿。或者先用 webnovel_outline action=read scope=text chapter={ $argument } 读取，保留作者的改动，再传入 baseRevision={ $revision }。
refused-text-kept = 作者的草稿原样未动；这次发来的正文保存在 { $file }。
replacement-too-short = { $document }现有 { $old } 字，要替换它的新稿却只有 { $new } 字。
    .hint = 想在后面补写，请传 append: true；确实要替换，请传入 baseRevision={ $revision }。
replacement-omits = “{ $note }”处省略了一段，这样保存，{ $document }就会丢掉这一段。
    .hint = 保存会替换全文。请发送完整内容，或用 append: true 补写。
