//! The options that choose and label the images of a command.

use std::path::PathBuf;

use anyhow::Result;
use micropat::Collection;
use micropat::image::{self, Exclusions, LabelPattern};

use crate::context::Context;

#[derive(Default, clap::Args)]
pub struct Selection {
    /// Pass over matching files and folders, such as '*_thumb.jpg'; repeat it for several
    #[arg(long, value_name = "GLOB", value_parser = glob)]
    exclude: Vec<String>,
    /// Label each image by the first group that this finds in its path, such as '([a-z]+)_\d+\.jpg'
    #[arg(long, value_name = "REGEX")]
    label_pattern: Option<LabelPattern>,
}

fn glob(text: &str) -> image::Result<String> {
    Exclusions::new([text]).map(|_| text.into())
}

impl Selection {
    /// The images of some INPUT arguments.
    pub fn open(&self, context: &Context, inputs: &[PathBuf]) -> Result<Collection<'static>> {
        let listed = Collection::open_excluding(inputs, &Exclusions::new(&self.exclude)?)?;
        let mut collection = listed.strict(context.strict).observed(context.terminal.clone());
        if let Some(pattern) = &self.label_pattern {
            collection = collection.labelled_by(pattern)?;
        }
        if collection.passed_over() > 0 {
            let count = collection.passed_over();
            context.terminal.note(format_args!("files passed over as not images: {count}"));
        }
        collection.remarks().iter().for_each(|remark| context.terminal.warn(remark));
        Ok(collection)
    }
}
