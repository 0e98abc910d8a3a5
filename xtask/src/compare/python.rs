//! The peers' virtual environment, and the process in it that `benches/peers/serve.py` runs.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use ndarray::Array1;
use ndarray_npy::{WriteNpyExt, read_npy, write_npy};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::race::{Side, TURN};
use crate::folders::{target_dir, workspace};

/// A Python process that holds one piece of work at a time.
pub struct Python {
    server: Child,
    answers: BufReader<ChildStdout>,
    files: TempDir,
}

impl Python {
    /// Installs the environment first, unless the pinned versions are there.
    pub fn start(environment: Environment) -> Result<Self> {
        environment.install()?;
        let mut server = script_in(&environment.interpreter(), "serve.py")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(server.stdout.take().expect("the output is piped"));
        Ok(Self { server, answers, files: TempDir::new()? })
    }

    /// An argument that reaches Python as a NumPy array. Those of one call need different names.
    pub fn array(&self, name: &str, array: &impl WriteNpyExt) -> Result<PathBuf> {
        let path = self.files.path().join(name).with_extension("npy");
        write_npy(&path, array)?;
        Ok(path)
    }

    /// Takes up the work that `module.function` in `benches/peers` makes of a list of arguments.
    pub fn prepare(&mut self, function: &str, arguments: Value) -> Result<()> {
        self.ask(json!(["prepare", function, arguments])).map(drop)
    }

    /// What the work computes, flattened.
    pub fn result(&mut self) -> Result<Array1<f64>> {
        let path = self.files.path().join("result.npy");
        self.ask(json!(["save", path]))?;
        Ok(read_npy(path)?)
    }

    /// The work as one side of a race. Python holds the clock, so the pipe costs it nothing.
    pub fn side(&mut self) -> Side<'_> {
        Box::new(|| self.ask(json!(["time", TURN])))
    }

    fn ask(&mut self, request: Value) -> Result<f64> {
        let requests = self.server.stdin.as_mut().expect("the input is piped");
        writeln!(requests, "{request}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        serde_json::from_str(&answer).with_context(|| format!("the peer failed at {request}"))
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        // Waiting closes the server's input, which ends it.
        self.server.wait().ok();
    }
}

/// Runs a script of `benches/peers`, with BLAS on one thread and free to choose its best kernels.
pub fn script(name: &str) -> Command {
    script_in(&interpreter(), name)
}

fn script_in(interpreter: &Path, name: &str) -> Command {
    let mut command = Command::new(interpreter);
    command
        .arg(peers().join(name))
        .env_remove("OPENBLAS_CORETYPE")
        .env_remove("OPENBLAS_L2_SIZE")
        .env("OPENBLAS_NUM_THREADS", "1");
    command
}

/// Runs a command to its end, which must be a success.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// A virtual environment under `target`, and the file in `benches/peers` that lists its packages.
#[derive(Clone, Copy)]
pub struct Environment(&'static str, &'static str);

impl Environment {
    pub const PEERS: Self = Self("peers", "requirements.txt");
    pub const NETWORKS: Self = Self("networks", "networks.txt");

    fn install(self) -> Result<()> {
        let [wanted, installed] = [peers(), self.folder()].map(|dir| dir.join(self.1));
        if fs::read(&installed).ok() == Some(fs::read(&wanted)?) && self.interpreter().exists() {
            return Ok(());
        }
        eprintln!("Installing the peers into {}", self.folder().display());
        let python = if cfg!(windows) { "python" } else { "python3" };
        run(Command::new(python).args(["-m", "venv"]).arg(self.folder()))?;
        run(Command::new(self.interpreter())
            .args(["-m", "pip", "install", "--quiet", "-r"])
            .arg(&wanted))?;
        fs::copy(wanted, installed)?;
        Ok(())
    }

    fn folder(self) -> PathBuf {
        target_dir().join(self.0)
    }

    fn interpreter(self) -> PathBuf {
        self.folder().join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
    }
}

fn peers() -> PathBuf {
    workspace().join("benches/peers")
}

/// The Python of the peers' environment.
pub fn interpreter() -> PathBuf {
    Environment::PEERS.interpreter()
}
