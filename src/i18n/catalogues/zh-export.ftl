### Exports, and files in rich formats.

footnotes-noted = 有 { $count } 段是脚注、批注或书后附文，已存入手记，不在章节里。
front-matter-noted = 有 { $count } 段是扉页、目录等书前内容，已存入手记，不在章节里。
project-commits-unknown = 有 { $count } 个提交文件的格式无法识别（{ $files }），其中的事实没有导入，原文已存入手记。这些章节可用 webnovel_next action=redo step=catch_up 补登记。
export-title-withheld = { $division }的标题会泄露隐藏的秘密，导出时只保留了序号。要保留标题，请加上 spoilers。
