//! Descriptors side by side.

use micropat_match::metrics::{Eer, Evaluation};
use micropat_report::{Axis, Page, Plot, Section, Table, percent};

use super::{Outcome, Trial, mistakes};

/// The CMC plot ends here, since the first ranks are where descriptors differ.
const CMC_RANKS: usize = 20;

/// Compares the named outcomes of one trial: their rates, their CMC, DET and precision-recall
/// curves, and for each the most confused classes and the worst mistakes.
pub fn evaluation(trial: &Trial, outcomes: &[(&str, Outcome)]) -> Page {
    let lead = "How well each descriptor tells the classes apart, and where it fails.";
    let page = Page::new("Evaluation", lead).with(rates(outcomes)).with(curves(outcomes));
    (outcomes.iter())
        .map(|(name, outcome)| mistakes::section(trial, name, outcome))
        .fold(page, Page::with)
}

fn rates(outcomes: &[(&str, Outcome)]) -> Section {
    let headings = [
        "Descriptor",
        "Bytes",
        "Gallery",
        "Queries",
        "Rank-1",
        "ARR",
        "mAP",
        "EER pairwise",
        "EER per person",
        "EER scaled",
    ];
    let row = |(name, outcome): &(&str, Outcome)| {
        let Evaluation { rank1, arr, map, eer, queries, .. } = outcome.metrics;
        let counts = [outcome.bytes, outcome.gallery.len(), queries].map(|count| count.to_string());
        let error = |eer: Option<Eer>| eer.map_or("–".into(), |eer| percent(eer.rate));
        (std::iter::once(name.to_string()).chain(counts))
            .chain([rank1, arr, map].map(percent))
            .chain([eer.pairwise, eer.per_person, eer.scaled].map(error))
    };
    let table = Table::new("Higher is better, except for the EER", headings);
    let section =
        Section::new("Rates").with(outcomes.iter().map(row).fold(table, Table::row)).with(
            "Rank-1 is how often the nearest image has the query's class. ARR is the share of a \
             class that is found among as many hits as it has members, and mAP the mean average \
             precision. At the equal error rate (EER), false accepts and false rejects are equally \
             common: over all pairs, against the nearest image of each class, or so with each \
             query's distances scaled from 0 to 1, which flatters.",
        );
    match outcomes.iter().map(|(_, one)| one.metrics.strangers).max() {
        Some(strangers @ 1..) => section.with(format!(
            "Queries with no other image of their class, left out of the ranks and the mistakes: \
             {strangers}."
        )),
        _ => section,
    }
}

fn curves(outcomes: &[(&str, Outcome)]) -> Section {
    let plot = |title, x, y, points: fn(&Evaluation) -> Vec<(f64, f64)>| {
        let series = (outcomes.iter()).map(|(name, outcome)| (*name, points(&outcome.metrics)));
        Plot::lines(title, x, y, series)
    };
    let cmc = plot(
        "Cumulative match characteristic (CMC)",
        Axis::linear("Rank"),
        Axis::percent("Queries matched, %"),
        |metrics| {
            let ranks = (1..=CMC_RANKS).zip(&metrics.cmc);
            ranks.map(|(rank, rate)| (rank as f64, 100.0 * rate)).collect()
        },
    );
    let det = plot(
        "Detection error trade-off (DET), over all pairs",
        Axis::log("False accepts, %"),
        Axis::log("False rejects, %"),
        |metrics| metrics.roc.iter().map(|at| (100.0 * at.far, 100.0 * at.frr)).collect(),
    );
    let precision_recall = plot(
        "Precision and recall",
        Axis::percent("Recall, %"),
        Axis::percent("Precision, %"),
        |metrics| {
            let points = metrics.precision_recall.iter();
            points.map(|at| (100.0 * at.recall, 100.0 * at.precision)).collect()
        },
    );
    Section::new("Curves").with(cmc).with(det).with(precision_recall).with(
        "A rate of zero has no place on the DET plot, so a faultless descriptor has no line there.",
    )
}
