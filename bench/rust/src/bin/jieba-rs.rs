//! The worker for jieba-rs, with its own dictionary. Its modes are cut, cut-hmm and tag-hmm.

use std::hint::black_box;

use jieba_rs::Jieba;

fn main() -> splitter::Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let jieba = Jieba::new();
    match args.get(1).map(String::as_str) {
        Some("cut") => cut(&jieba, false, &args[2..]),
        Some("cut-hmm") => cut(&jieba, true, &args[2..]),
        Some("tag-hmm") => tag(&jieba, &args[2..]),
        _ => Err("usage: jieba-rs cut|cut-hmm|tag-hmm TEXT WORDS [TIMED]".into()),
    }
}

fn cut(jieba: &Jieba, hmm: bool, files: &[String]) -> splitter::Result<()> {
    splitter::run(files, |line, written| {
        let tokens = black_box(jieba.cut(line, hmm));
        if let Some(written) = written {
            for token in &tokens {
                written.push_str(token.word);
                written.push(' ');
            }
        }
        tokens.len()
    })
}

fn tag(jieba: &Jieba, files: &[String]) -> splitter::Result<()> {
    splitter::run(files, |line, written| {
        let tokens = black_box(jieba.tag(line, true));
        if let Some(written) = written {
            for token in &tokens {
                written.push_str(token.word);
                written.push('/');
                written.push_str(token.tag);
                written.push(' ');
            }
        }
        tokens.len()
    })
}
