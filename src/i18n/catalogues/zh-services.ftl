### Backups, embeddings and clients.

embedding-refused = 有 { $count } 段文字被向量接口拒收（{ $cause }），不能按意思搜索，只能按字面找到。其余内容不受影响。
    .hint = 之后会不时重试。如果数量很多，请调高接口允许的输入长度。
plagiarism-off = 没有查重：你的书已关闭查重。
    .hint = 可以用所有者令牌调用 webnovel_books action=privacy plagiarism=true 来开启。
privacy-embeddings-on = 按意思搜索已开启：你各本书的文字（包括隐藏的秘密）和搜索词，都会发给这台服务器配置的向量接口。
    .hint = 不想发送，就调用 webnovel_books action=privacy embeddings=false。
privacy-embeddings-off = 按意思搜索已关闭：你的任何内容都不会发给这台服务器配置的向量接口。
    .hint = 作者想用的话，可以用所有者令牌调用 webnovel_books action=privacy embeddings=true 来开启。
privacy-no-embeddings = 这台服务器没有配置向量接口，搜索不会向外发送任何内容。
privacy-plagiarism-on = 查重可用：审稿时要求查重，才会把最多五个短句发到网上搜索。
    .hint = 想禁止，就调用 webnovel_books action=privacy plagiarism=false。
privacy-plagiarism-off = 查重已关闭：你的句子不会发到网上搜索。
privacy-no-plagiarism = 这台服务器没有配置搜索服务，审稿不会向外发送任何内容。
privacy-is-for-all-books = 这项设置对账户里所有的书生效，而这个令牌只能用于一本书。
    .hint = 请换用不限书的令牌。
