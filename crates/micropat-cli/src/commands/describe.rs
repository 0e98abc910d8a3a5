use std::fs;
use std::io::{self, Write};
use std::path::{PathBuf, absolute};

use anyhow::{Context as _, Result, anyhow, bail};
use micropat::describe::Error;
use micropat::image::Masks;
use micropat::{Collection, Describer, Descriptor};
use serde_json::json;

use crate::arguments::positive;
use crate::context::Context;
use crate::features::Table;
use crate::npy;
use crate::output::{self, Format};

/// Write a table with one row of features for each image
///
/// Nothing is learned unless --fit asks for it, so separate runs give comparable columns.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  micropat describe photos/ -d lbp:bins=riu2,grid=4x4 -o features.csv
  micropat describe cells/ --masks labels/ -o cells.csv
  micropat describe train/ -d dct --fit dct.model -o train.npy
  micropat describe test/ --model dct.model -o test.npy")]
pub struct Describe {
    /// Images, folders or CSV lists
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// What to compute
    #[arg(short, long, default_value = Descriptor::DEFAULT, conflicts_with = "model")]
    descriptor: Descriptor,
    /// A .csv file, or a .npy file with its rows listed in NAME.rows.csv [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE", value_parser = output::with_extension(&[("csv", Format::Csv), ("npy", Format::Npy)]))]
    output: Option<(PathBuf, Format)>,
    /// Cut each image into N×N tiles
    #[arg(long, value_name = "N", value_parser = positive)]
    tile: Option<usize>,
    /// Count only the pixels inside the mask of the same name, with a row for each object
    #[arg(long, value_name = "DIR", conflicts_with = "tile")]
    masks: Option<PathBuf>,
    /// Learn a model from the inputs, save it here and apply it
    #[arg(long, value_name = "MODEL", conflicts_with = "model")]
    fit: Option<PathBuf>,
    /// Apply a saved model, with the descriptor that it was fitted for
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
}

impl Describe {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut collection = context.collection(&self.inputs)?.tiled(self.tile);
        if let Some(folder) = &self.masks {
            collection = collection.masked(Masks::open(folder)?);
        }
        self.check_outputs(&collection)?;
        let describer = self.describer(&collection)?;
        let write_table = || self.write(context, &describer, &collection);
        // The model appears only once the table is there, so that a failure keeps an earlier pair.
        let written = match &self.fit {
            Some(path) => output::write_file(path, |out| {
                out.write_all(&describer.to_bytes())?;
                write_table()
            }),
            None => write_table(),
        };
        written.map_err(|error| match error.downcast_ref() {
            Some(Error::NotFitted) => anyhow!("`dct` has no columns before it is fitted; add --fit MODEL to learn them, or use --model MODEL"),
            _ => error,
        })
    }

    fn rows_file(&self) -> Option<PathBuf> {
        self.output
            .as_ref()
            .filter(|(_, format)| *format == Format::Npy)
            .map(|(path, _)| path.with_extension("rows.csv"))
    }

    fn check_outputs(&self, collection: &Collection) -> Result<()> {
        let tables: Vec<_> =
            self.output.iter().map(|(path, _)| path.clone()).chain(self.rows_file()).collect();
        for path in tables.iter().chain(&self.fit) {
            output::spare_inputs(
                path,
                self.inputs.iter().chain(&self.model).chain(output::files(collection)),
            )?;
        }
        match &self.fit {
            Some(path)
                if tables.iter().any(|table| absolute(table).ok() == absolute(path).ok()) =>
            {
                bail!("the model and the table cannot both be {}", path.display())
            }
            Some(path)
                if fs::read(path)
                    .is_ok_and(|old| !old.is_empty() && Describer::from_bytes(&old).is_err()) =>
            {
                bail!("{} exists and is not a model; choose another name for --fit", path.display())
            }
            _ => Ok(()),
        }
    }

    fn describer(&self, collection: &Collection) -> Result<Describer> {
        if let Some(path) = &self.model {
            let name = || path.display().to_string();
            return Describer::from_bytes(&fs::read(path).with_context(name)?).with_context(name);
        }
        Ok(match self.fit {
            Some(_) => Describer::fit(self.descriptor.clone(), collection)?,
            None => Describer::new(self.descriptor.clone()),
        })
    }

    fn write<'a>(
        &self,
        context: &Context,
        describer: &Describer,
        collection: &'a Collection<'a>,
    ) -> Result<()> {
        let table = Table::new(collection, self.tile.is_some());
        let Some((path, _)) = &self.output else {
            if context.json {
                return output::print_json(&table.to_json(&describer.describe(collection)?));
            }
            return table.write_csv(describer, io::stdout()).map(drop);
        };
        let (rows, dimension) = output::write_file(path, |out| match self.rows_file() {
            None => table.write_csv(describer, out),
            Some(rows_file) => {
                let described = describer.describe(collection)?;
                npy::write(described.vectors.view(), out)?;
                out.flush()?;
                output::write_file(&rows_file, |out| table.write_rows(&described.rows, out))?;
                Ok(described.vectors.dim())
            }
        })?;
        context
            .terminal
            .note(format_args!("wrote {rows} × {dimension} features to {}", path.display()));
        if context.json {
            let descriptor = describer.descriptor().to_string();
            output::print_json(
                &json!({ "descriptor": descriptor, "output": path.to_string_lossy(), "rows": rows, "dimension": dimension }),
            )?;
        }
        Ok(())
    }
}
