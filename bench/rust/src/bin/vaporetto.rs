//! The worker for Vaporetto. Its mode is the path of a model that `vaporetto train WORDS MODEL` made.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::hint::black_box;

use vaporetto::{Predictor, Sentence, SolverType, Trainer};

const TRAINING_WORDS: usize = 1_000_000;
const DICTIONARY_WORDS: usize = 101_000;

fn main() -> splitter::Result<()> {
    let args: Vec<String> = std::env::args().collect();
    match &args[1..] {
        [mode, words, model] if mode == "train" => train(&fs::read_to_string(words)?, model),
        [model, files @ ..] => predict(model, files),
        _ => Err("usage: vaporetto MODEL TEXT WORDS [TIMED], or vaporetto train WORDS MODEL".into()),
    }
}

fn predict(model: &str, files: &[String]) -> splitter::Result<()> {
    let compiled = fs::read(model)?;
    // SAFETY: the file is what `train` wrote.
    let (predictor, _) = unsafe { Predictor::deserialize_from_slice_unchecked(&compiled)? };
    let mut sentence = Sentence::default();
    splitter::run(files, |line, written| {
        // Vaporetto refuses an empty line, and one with a NUL.
        if sentence.update_raw(line.to_owned()).is_err() {
            return 0;
        }
        predictor.predict(&mut sentence);
        let words = sentence.iter_tokens().map(|token| token.surface());
        match written {
            Some(written) => words.map(|word| written.extend([word, " "])).count(),
            None => words.map(black_box).count(),
        }
    })
}

/// Learns from the first lines of a split text, with the commonest words of all of it as the dictionary.
fn train(text: &str, model: &str) -> splitter::Result<()> {
    let mut sentences = Vec::new();
    let mut words = 0;
    for line in text.lines().filter(|line| !line.is_empty()) {
        sentences.push(Sentence::from_tokenized(&line.replace('\\', r"\\").replace('/', r"\/"))?);
        words += line.split(' ').count();
        if words >= TRAINING_WORDS {
            break;
        }
    }
    // Windows and n-grams of 3. The rest are the defaults of Vaporetto's own command.
    let mut trainer = Trainer::new(3, 3, 3, 3, commonest_words(text), 4, &[])?;
    for sentence in &sentences {
        trainer.add_example(sentence);
    }
    let trained = trainer.train(0.01, 1.0, SolverType::L1RegularizedL2LossSVC)?;
    // Stored compiled, which is its quickest start.
    Ok(fs::write(model, Predictor::new(trained, false)?.serialize_to_vec()?)?)
}

fn commonest_words(text: &str) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    for word in text.split_whitespace() {
        *counts.entry(word).or_default() += 1;
    }
    let mut words: Vec<_> = counts.into_iter().collect();
    words.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
    words.iter().take(DICTIONARY_WORDS).map(|(word, _)| word.to_string()).collect()
}
