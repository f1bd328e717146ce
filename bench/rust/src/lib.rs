//! The timing loop of the Rust workers, which take the arguments of the Go ones:
//!
//!     WORKER MODE TEXT WORDS [TIMED]
//!
//! It writes the tokens of each line of TEXT to WORDS, and prints the cost of one
//! pass over the text TIMED. Without TIMED, a worker is a command from file to file.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const BUFFER_BYTES: usize = 1 << 16;

/// `split` finds a line's tokens and returns their number. Given a string, it also appends them to that.
pub fn run(files: &[String], mut split: impl FnMut(&str, Option<&mut String>) -> usize) -> Result<()> {
    let [text, words, timed @ ..] = files else {
        return Err("usage: WORKER MODE TEXT WORDS [TIMED]".into());
    };
    let mut input = BufReader::with_capacity(BUFFER_BYTES, File::open(text)?);
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, File::create(words)?);
    let (mut line, mut written) = (String::new(), String::new());
    while input.read_line(&mut line)? > 0 {
        split(line.trim_end_matches(['\r', '\n']), Some(&mut written));
        written.push('\n');
        output.write_all(written.as_bytes())?;
        line.clear();
        written.clear();
    }
    output.flush()?;

    if let [timed] = timed {
        let text = fs::read_to_string(timed)?;
        let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
        let start = Instant::now();
        let tokens: usize = lines.iter().map(|line| split(line, None)).sum();
        let seconds = start.elapsed().as_secs_f64();
        println!(r#"{{"seconds": {seconds}, "tokens": {tokens}}}"#);
    }
    Ok(())
}
