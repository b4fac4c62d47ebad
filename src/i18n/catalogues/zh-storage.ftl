### Storage

internal-error = 服务器内部出错。
    .hint = 可以放心重试；如果再次失败，请附上服务器日志反馈。
storage-failed = 无法读写书库：{ $cause }。
    .hint = 请检查服务器的剩余空间和文件权限，然后重试。
recorded-all-the-same = 这次改动已经存好，只是缓存没有跟上。
cache-unusable = 缓存无法使用（{ $cause }）。
    .hint = 书稿不受影响，缓存会照修改历史重建。
cache-other-version = webnoveld 换了版本，已把本书重新整理一遍，内容不受影响。
cache-empty = 缓存是空的。
    .hint = 书稿不受影响，缓存会照修改历史重建。
cache-rebuilt = 已照修改历史重建缓存。
cache-differs = 缓存与修改历史对不上，查到的资料可能不准（{ $tables }）。
    .hint = 用 webnovel_doctor action=rebuild 修复。
chain-replaced = 本书最近的几次改动不见了，多半是同步了文件、恢复了备份或用 git 切换了版本。现在以磁盘上的这一份为准，少掉的改动已另行保存。
other-copy-found = 这本书有两份副本，从第 { $record } 次改动之后各写各的。本书沿用其中一份；另一份多出 { $count } 次改动，文字都还在。
other-copy-taken = 这几章来自另一份副本，摘要和事实也一并收入：{ $chapters }。
other-copy-drafts = 另一份副本写的这几章已存为草稿：{ $chapters }。
    .hint = 请作者决定留哪一版。webnovel_status 会说明怎样采用或丢弃草稿。
other-copy-texts = 另一份副本的这些文字没有收入本书，保存在 { $folder }：{ $files }。
other-copy-unreadable = 另一份副本有 { $count } 次改动读不出来，因为它更早的修改历史缺失或已损坏。
other-copy-kept = { $folder } 里是本书另一份副本写下的文字。
    .hint = 取走还需要的内容之后，可以删除。
chain-copy-kept = { $file } 里是本书另一份副本的修改历史。
    .hint = 那份副本的内容处理完之后，可以删除。
todo-other-copy = 另一份副本里的{ $chapter }是另一个版本，已存为草稿。作者若要那一版，提交时请传 useDraft: true、replaceFacts: true，并重写 summary 和 deltas。不要的话：webnovel_outline action=discard_draft chapter={ $argument }
cache-not-written = 缓存写不进去：{ $cause }。
    .hint = 请检查服务器的剩余空间和文件权限。在此期间仍可读取，只是慢一些。
torn-record = 上次保存到一半中断了，那次改动没有生效，残留的内容在 { $file }。
chain-missing = 本书的修改历史（.webnovel/chain）丢失或为空。
    .hint = 请从备份或 git 恢复这个文件夹，或用 webnovel_doctor action=repair 看看能救回多少。正文、大纲和设定的文件都没有动。
chain-damaged = 本书的修改历史已损坏，暂时只读：.webnovel/chain/{ $segment } 第 { $line } 行{ $fault }。
    .hint = 用 webnovel_doctor action=repair 可以查看能修复多少，它不会删除任何东西；也可以从备份恢复这个文件。正文、大纲和设定的文件都没有动。
fault-hash = 与当初保存的不一样
fault-link = 接不上前一行
fault-unreadable = 读不出来
newer-format = 本书使用第 { $format } 版格式，此版本只支持第 { $known } 版。
    .hint = 请升级 webnoveld。本书没有被改动。
cache-and-chain-damaged = 本书的修改历史和缓存都坏了。有些改动可能只有缓存里还存着，所以缓存没有删。
    .hint = 请从备份恢复 .webnovel/chain，或试试 webnovel_doctor action=repair。若仍失败，先用 action=rebuild 并传入 confirm: true，再修复。
rebuild-needs-confirm = 本书的修改历史已损坏，损坏处之后的改动还存在缓存里，现在重建就丢了。
    .hint = 请改用 action=repair（它会把这些改动一并救回），或先恢复 .webnovel/chain。仍要重建，请传入 confirm: true。
repair-whole = 每一次改动都能原样找回。
repair-lost = 有 { $count } 次改动找不回来，最早的是第 { $first } 次。其余的都会保留，正文、大纲和设定从现有的文件取回。
    .hint = 备份里可能更全。否则请重新登记丢失的事实：webnovel_status 会列出从文件取回的章节。
repair-orphaned = 另有 { $count } 处后来的改动没有保留，因为新建那些章节的改动已经丢失。
repair-stand-ins = 这些人或物丢了名字，之后的事实都还在：{ $names }。
    .hint = 请用 webnovel_revise action=rename 或 merge 重新命名。
repair-foreign = 有 { $count } 次改动属于本书的另一份副本，已另行保存。
repair-kept = 损坏的修改历史保存在 { $folder }。
repair-previewed = 目前还没有改动任何东西。
    .hint = 要修复，请加上 confirm: true 再调用一次。损坏的文件会保留下来。
word-repair = 修复
only-checked = confirm 为 false，因此只做了检查。
doctor-ok = { $book } 状态正常：核对了 { $records } 次改动，没有损坏。
doctor-not-ok = { $book } 有问题；已核对 { $records } 次改动。
file-adopted = { $file } 被手动改过，已收为第 { $revision } 版。
file-not-adopted = { $file } 无法按文本读取，没有收入本书。
    .hint = 请把它存为不超过 { $limit } 字的 UTF-8 纯文本。
file-duplicate = { $file } 没有收入，因为这份稿子已经有文件了：{ $own }。
    .hint = 请把要保留的内容放进那个文件，再删掉多出的这个。
file-renamed-back = { $file } 已改回 { $own }。
    .hint = 改文件名可以改章节标题；要改章号，请用 webnovel_revise action=move。
locked-but-edited = { $chapter }已锁定，但手动修改总是照收。
renumbering-stuck = 章号已经调整，但 { $file } 无法改名：{ $cause }。在此之前不会读写任何文件。
    .hint = 书本身是完好的。请关闭该文件或修正权限，下一次调用会把改名做完。
renumbering-pending = 上次调整章号之后，还有章节文件没改完名。
    .hint = 请先按下面的说明处理，再重试。
renumbering-finished = 章节文件上次改名改到一半中断了，现在已经改完。
file-added = { $file } 是手动添加或改名的，已收为第 { $revision } 版。
file-displaced = { $file } 里是{ $chapter }的文字，但那一章的事实和章纲没有跟着移动。
    .hint = 若是想调整章号，请先用 webnovel_revise 撤销，再用它的 insert 或 move。
file-outdated = { $file } 里是较早的版本，已更新为当前内容。
file-restored = { $file } 丢失或为空，已重新生成。
file-set-aside = { $file } 原有别的内容，已移到 { $kept }。
file-not-written = 稿子已存进修改历史，但文件 { $file } 写不进去：{ $cause }。
    .hint = 排除问题后，用 webnovel_doctor action=reconcile 补写。
file-unreadable = { $file } 无法按文本读取，暂时仍用上次保存的内容。
    .hint = 请在本书的文件夹里把它存为不超过 { $limit } 字的 UTF-8 纯文本。
file-conflict-markers = { $file } 里还留着 git 合并冲突的标记（<<<<<<<），没有收入本书。
    .hint = 请留下想要的段落，删掉标记行，再保存。
file-cut-off = { $file } 只剩这一章的开头，而且断在半句话上，暂时仍用上次保存的正文。
    .hint = 删掉这个文件即可找回整章；如果是有意删的，请把最后一句写完。
file-conflict-copy = { $file } 像是另一个文件的副本（同步冲突时常会出现），没有收入本书。
    .hint = 请把要保留的内容并入原文件，再删掉副本；如果它是新写的，请另起一个文件名。
text-shrank = { $document }的字数从 { $old } 减到了 { $new }。
    .hint = 如果不是有意的，用 webnovel_revise action=undo 可以找回原文。
file-behind = { $file } 丢失或不是最新的。
    .hint = 用 webnovel_doctor action=reconcile 重新生成。
file-edited = { $file } 被手动改过。
    .hint = 下次用到时会收入，也可以用 webnovel_doctor action=reconcile 立即收入。
file-stray = { $file } 没有收入本书。
    .hint = 要收入它，请照旁边的文件给它命名，再用 webnovel_doctor action=reconcile。
file-kept = { $file } 是之前挪到一边留存的内容。
    .hint = 查看之后可以删除。
