//! Walks a collection with any function of a picture.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use micropat_image::{ReadOptions, Region, Size, WholeImage};
use rayon::prelude::*;

use crate::cutting::{Budget, Outcome, Work, visit};
use crate::{Collection, Error, Footprint, Notice, Picture, Recipe, Result, Row, Source, Stage};

/// A batch is sized to hold about this many bytes of results.
const BATCH_BYTES: usize = 32 << 20;
const MAX_BATCH: usize = 4096;

/// A batch takes about this long at most, which is what an interrupted writer loses.
const BATCH_SECONDS: f64 = 1.0;

/// The results for the boxes of one file are held together, up to about this many bytes.
const BOXES_BYTES: usize = 256 << 20;

/// An input whose results would take a batch beyond this waits, and is then visited alone.
const MAX_BATCH_BYTES: usize = 512 << 20;

/// Gives an input's result without reading it, if that is known.
type Recall<'r, T> = &'r (dyn Fn(usize) -> Option<Result<T>> + Sync);

/// One pass over a collection. It decodes each file once, in parallel and in bounded memory, and
/// skips and reports the inputs that fail.
pub struct Runner<'r, T> {
    collection: &'r Collection<'r>,
    stage: Stage,
    recipe: &'r Recipe,
    /// How far ahead other boxes of a file are looked for.
    window: usize,
    recall: Recall<'r, T>,
}

impl<'r, T: Footprint> Runner<'r, T> {
    /// A pass that reads files as the recipe needs them. Only while [describing](Stage::Describing) does
    /// the observer hear of skipped inputs, so that it hears of each once.
    pub fn new(collection: &'r Collection<'r>, stage: Stage, recipe: &'r Recipe) -> Self {
        Self { collection, stage, recipe, window: MAX_BATCH, recall: &|_| None }
    }

    /// Tells how large a result will be, where that may be large.
    pub fn expecting(self, bytes: usize) -> Self {
        Self { window: (BOXES_BYTES / bytes.max(1)).clamp(1, MAX_BATCH), ..self }
    }

    /// Asks `recall` for the result of each whole image before reading it.
    pub fn recalling(self, recall: Recall<'r, T>) -> Self {
        Self { recall, ..self }
    }

    /// The results of `work` for all pictures, in order.
    pub fn collect(&self, work: impl Fn(Picture, Row) -> Result<T> + Sync) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.run(work, |batch| {
            all.extend(batch);
            Ok::<_, Error>(())
        })?;
        Ok(all)
    }

    /// Calls `work` on every picture in parallel, and `sink` on batches of its results in order.
    /// The pictures of one input are in one batch. It fails if no picture gave a result.
    pub fn run<E: From<Error>>(
        &self,
        work: impl Fn(Picture, Row) -> Result<T> + Sync,
        mut sink: impl FnMut(Vec<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut stopped = None;
        let ended = self.in_batches(&work, &mut |batch| {
            stopped = sink(batch).err();
            if stopped.is_some() { Err(Error::Cancelled) } else { Ok(()) }
        });
        stopped.map_or_else(|| Ok(ended?), Err)
    }

    fn in_batches(&self, work: Work<T>, sink: &mut dyn FnMut(Vec<T>) -> Result<()>) -> Result<()> {
        let (mut due, threads) = (self.collection.chosen(), rayon::current_num_threads());
        self.collection.observer().begin(self.stage, due.len());
        let order = self.boxes_together();
        let same_file = |&a: &usize, &b: &usize| {
            self.cut_file(a).is_some_and(|file| Some(file) == self.cut_file(b))
        };
        let mut files = order.chunks(self.window).flat_map(|inputs| inputs.chunk_by(same_file));

        let (mut batch_len, mut waiting) = (threads, Vec::new());
        let (mut any, mut first_failure) = (false, None);
        while !due.is_empty() {
            let (start, budget, mut inputs) = (Instant::now(), Budget(MAX_BATCH_BYTES.into()), 0);
            let batch = Vec::from_iter(std::iter::from_fn(|| {
                (inputs < batch_len).then(|| files.next().inspect(|file| inputs += file.len()))?
            }));
            let visit = |file: &&[usize]| self.visit_file(file, work, &budget);
            waiting.par_extend(batch.par_iter().with_max_len(16).flat_map_iter(visit));
            waiting.sort_by_key(|(input, _)| *input);
            let ready = waiting.iter().zip(due).take_while(|((done, _), due)| done == *due).count();
            due = &due[ready..];

            let (mut bytes, mut seconds, mut results) =
                (0, start.elapsed().as_secs_f64(), Vec::new());
            let mut flush = |results: Vec<T>| {
                bytes += results.iter().map(T::bytes).sum::<usize>();
                any |= !results.is_empty();
                if results.is_empty() { Ok(()) } else { sink(results) }
            };
            for (input, outcome) in waiting.drain(..ready) {
                let Some(outcome) = outcome else {
                    flush(std::mem::take(&mut results))?;
                    let (start, unlimited) = (Instant::now(), Budget(usize::MAX.into()));
                    let alone =
                        self.visit_file(&[input], work, &unlimited).pop().and_then(|(_, it)| it);
                    seconds += start.elapsed().as_secs_f64();
                    flush(self.report(
                        input,
                        alone.expect("it has no limit"),
                        &mut first_failure,
                    )?)?;
                    continue;
                };
                results.extend(self.report(input, outcome, &mut first_failure)?);
            }
            flush(results)?;
            batch_len = (BATCH_BYTES / (bytes / ready.max(1) + 1))
                .min((BATCH_SECONDS / seconds * inputs as f64) as usize)
                .min(16 * batch_len)
                .min(MAX_BATCH)
                .max(threads);
        }
        if any { Ok(()) } else { Err(first_failure.unwrap_or(Error::NoImages)) }
    }

    /// The inputs, with the boxes of a file brought up behind the first of them in each window.
    fn boxes_together(&self) -> Vec<usize> {
        let mut order = self.collection.chosen().to_vec();
        for window in order.chunks_mut(self.window) {
            let mut firsts = HashMap::new();
            window.sort_by_cached_key(|&input| {
                self.cut_file(input).map_or(input, |file| *firsts.entry(file).or_insert(input))
            });
        }
        order
    }

    fn cut_file(&self, input: usize) -> Option<&PathBuf> {
        self.collection.inputs()[input].part_of().map(|entry| &entry.path)
    }

    /// The outcomes of one or more inputs that have the same file. Those over the budget have none.
    fn visit_file(
        &self,
        inputs: &[usize],
        work: Work<T>,
        budget: &Budget,
    ) -> Vec<(usize, Option<Outcome<T>>)> {
        let (collection, first) = (self.collection, inputs[0]);
        let done = |input, outcome: Option<Outcome<T>>| {
            (input, outcome.inspect(|_| collection.observer().advance()))
        };
        if collection.observer().cancelled() {
            return inputs.iter().map(|&input| (input, Some(Err(Error::Cancelled)))).collect();
        }
        let is_whole = !collection.is_cut(first);
        if let Some(known) = is_whole.then(|| (self.recall)(first)).flatten() {
            return vec![done(first, Some(known.map(|result| (vec![result], Vec::new()))))];
        }
        let whole = match self.read(&collection.inputs()[first].source, is_whole) {
            Ok(whole) => whole,
            Err(cause) => {
                // An error cannot be cloned, so each of the other boxes meets its own.
                let others =
                    inputs[1..].iter().flat_map(|&input| self.visit_file(&[input], work, budget));
                return [done(first, Some(Err(cause)))].into_iter().chain(others).collect();
            }
        };
        let each = |&input: &usize| {
            done(input, visit(collection, input, &whole, work, budget).transpose())
        };
        if let [only] = inputs { vec![each(only)] } else { inputs.par_iter().map(each).collect() }
    }

    fn read<'s>(&self, source: &'s Source, may_shrink: bool) -> Result<WholeImage<'s>> {
        let options = self.recipe.read_options();
        let at_full_size = || source.read(ReadOptions { shrink_to: None, ..options });
        let Some(side) = options.shrink_to.filter(|_| may_shrink) else { return at_full_size() };
        let whole = source.read(options)?;
        // What lies between bars may need more pixels than a reduced JPEG has left.
        let Size { width, height } = whole.image.size();
        let is_too_small = self.recipe.trims()
            && width.min(height) >= side
            && matches!(source, Source::File(_) | Source::Bytes(_))
            && whole.image.inside_bars() != Region { x: 0, y: 0, width, height };
        if is_too_small { at_full_size() } else { Ok(whole) }
    }

    /// The results of an input, or none if it is skipped. An error ends the pass.
    fn report(
        &self,
        input: usize,
        outcome: Outcome<T>,
        first_failure: &mut Option<Error>,
    ) -> Result<Vec<T>> {
        let collection = self.collection;
        match outcome {
            Ok((results, warnings)) => {
                for warning in warnings.iter().filter(|_| self.stage == Stage::Describing) {
                    let name = collection.name(input);
                    collection.observer().notice(input, &name, Notice::Warning(warning));
                }
                return Ok(results);
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // If all fail, no later pass will come to name the reason.
            Err(cause)
                if self.stage == Stage::Fitting
                    && !collection.is_strict()
                    && !cause.ends_the_run() =>
            {
                first_failure.get_or_insert_with(|| collection.blame(input, cause));
            }
            Err(cause) => collection.skip(input, cause)?,
        }
        Ok(Vec::new())
    }
}
