mod noise;
mod textures;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use image::codecs::png::PngEncoder;
use micropat::{AddOptions, Found, Index, report};
use rayon::prelude::*;
use serde_json::json;

use self::textures::{KINDS, Kind};
use crate::context::Context;
use crate::draft::write_file;
use crate::selection::Selection;
use crate::{html, output};

/// The images of each kind in the index. One more is the query.
const SAMPLES: u64 = 12;
const HITS: usize = 10;

const IMAGES: &str = "images";
const QUERIES: &str = "queries";
const INDEX: &str = "textures.index";
const REPORT: &str = "report.html";
const NOTICE: &str = "SYNTHETIC.txt";

/// Stands in the report and in the notice, and so marks both as the demo's.
const SYNTHETIC: &str = "These images are synthetic: micropat demo drew them. They say nothing of accuracy on photographs.";

/// Draw some synthetic textures, index and search them, and write a report
///
/// It needs no network and no data, and replaces no file but its own.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat demo
  micropat demo /tmp/tour")]
pub struct Demo {
    /// The folder to work in, which is made if it does not exist
    #[arg(value_name = "DIR", default_value = "micropat-demo")]
    folder: PathBuf,
}

/// A file that the demo makes, always with the same content.
struct Made {
    path: PathBuf,
    content: Vec<u8>,
}

impl Demo {
    pub fn run(self, context: &Context) -> Result<()> {
        let notice =
            Made { path: self.folder.join(NOTICE), content: format!("{SYNTHETIC}\n").into() };
        let textures = self.draw(1..=SAMPLES, |kind, number| {
            Path::new(IMAGES).join(kind).join(format!("{number}.png"))
        })?;
        let queries =
            self.draw(0..=0, |kind, _| Path::new(QUERIES).join(kind).join(format!("{kind}.png")))?;
        let files = || [&notice].into_iter().chain(&textures).chain(&queries);
        self.spare_others(files())?;
        files().try_for_each(Made::write)?;

        let collection = |files: &[Made]| {
            Selection::default()
                .open(context, &Vec::from_iter(files.iter().map(|file| file.path.clone())))
        };
        let mut index = Index::open_or_create(self.folder.join(INDEX), None)?;
        index.add(&collection(&textures)?, AddOptions::default())?;
        let queries = collection(&queries)?;
        let found = index.search(&queries, HITS, false)?;
        let page = report::search(&queries, &found).noted(SYNTHETIC);
        html::write_page(&self.folder.join(REPORT), &page)?;
        self.print(context, textures.len(), &found)
    }

    /// The images of every kind that have these numbers.
    fn draw(
        &self,
        numbers: impl Iterator<Item = u64> + Clone,
        name: impl Fn(&str, u64) -> PathBuf + Sync,
    ) -> Result<Vec<Made>> {
        let samples = |kind| numbers.clone().map(move |number| (kind, number));
        let encode = |(kind, number): (&Kind, u64)| {
            let mut png = Vec::new();
            kind.draw(number).write_with_encoder(PngEncoder::new(&mut png))?;
            Ok(Made { path: self.folder.join(name(kind.name, number)), content: png })
        };
        let all = Vec::from_iter(KINDS.iter().flat_map(samples));
        all.into_par_iter().map(encode).collect()
    }

    /// Fails, before anything is written, if a name that the demo needs is another file's.
    fn spare_others<'a>(&self, mut files: impl Iterator<Item = &'a Made>) -> Result<()> {
        let require = |path: &Path, is_own: bool| {
            ensure!(
                is_own || path.symlink_metadata().is_err(),
                "{} is not the demo's; move it, or name another folder: micropat demo DIR",
                path.display()
            );
            Ok(())
        };
        files.try_for_each(|Made { path, content }| {
            require(path, fs::read(path).is_ok_and(|found| found == *content))
        })?;
        let report = self.folder.join(REPORT);
        require(&report, fs::read_to_string(&report).is_ok_and(|page| page.contains(SYNTHETIC)))?;
        // The notice is written first, so an index without one was here before the demo.
        require(&self.folder.join(INDEX), self.folder.join(NOTICE).exists())
    }

    fn print(&self, context: &Context, images: usize, found: &[Found]) -> Result<()> {
        let hits = found.iter().map(|one| one.hits.len()).sum::<usize>();
        let right = found.iter().flat_map(|Found { query, hits }| {
            hits.iter().filter(|hit| hit.item.label == query.label)
        });
        let (right, next) = (right.count(), self.next_commands(&context.program)?);
        let report = self.folder.join(REPORT).display().to_string();
        if context.json {
            return output::print_json(&json!({
                "synthetic": true,
                "images": images,
                "queries": found.len(),
                "hits": hits,
                "right": right,
                "report": report,
                "next": next,
            }));
        }
        output::print_line(format_args!(
            "Drew and indexed {images} synthetic textures of {} kinds, then searched for {} new ones:\n\
             {right} of the {hits} hits are of the right kind.\n\n\
             Open {report} in a browser to see them. Then try:\n\n  {}",
            KINDS.len(),
            found.len(),
            next.join("\n  ")
        ))
    }

    /// Commands to paste, which name the program as the user did.
    fn next_commands(&self, program: &Path) -> Result<[String; 3]> {
        let quote = |path: &Path| {
            let text = path.to_string_lossy();
            let lead = if text.starts_with('-') { "./" } else { "" };
            shlex::try_quote(&format!("{lead}{text}")).map(String::from)
        };
        let inside = |name: &str| quote(&self.folder.join(name));
        let (program, index) = (quote(program)?, inside(INDEX)?);
        let query = inside(&format!("{QUERIES}/{0}/{0}.png", KINDS[0].name))?;
        Ok([
            format!("{program} search {index} {query} -k 5"),
            format!("{program} identify {index} {} --closed-set", inside(QUERIES)?),
            format!(
                "{program} evaluate {} --gallery first:1 -d texture -d lbp -d dct --html {}",
                inside(IMAGES)?,
                inside("evaluation.html")?
            ),
        ])
    }
}

impl Made {
    /// Leaves a file that is there alone, so that the index sees no change.
    fn write(&self) -> Result<()> {
        if self.path.exists() {
            return Ok(());
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        write_file(&self.path, |file| Ok(file.write_all(&self.content)?))
    }
}
