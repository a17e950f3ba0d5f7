//! Translates specs in parallel, a few at a time, and joins the results.

use once_cell::sync::OnceCell;
use rayon::prelude::*;

use super::assemble::{self, BuildTiming, PieceBatch, Translation};
use super::job::HostJob;
use super::{Artifact, HostContext, IsBarredPath, LossPolicy, doubles};
use crate::model::finding::Finding;
use crate::model::{HostId, Kind, Layer};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::Host;

/// How many specs one thread translates at a time.
const CHUNK_SIZE: usize = 8;
/// How many chunks each thread translates before they are joined, so that the next chunks can use the same memory.
const CHUNKS_PER_ROUND: usize = 16;

/// What the translation of every spec needs.
pub(super) struct Pipeline<'a> {
    project: &'a Project,
    loss_policy: &'a LossPolicy,
    is_barred: IsBarredPath<'a>,
    /// This is called for each spec that is translated.
    count_step: fn(),
    /// One context for each host.
    contexts: &'a [HostContext<'a>],
    /// The same for each host's local files. They are made when the first local spec needs them.
    local_contexts: OnceCell<Vec<HostContext<'a>>>,
}

/// What translating some specs gives.
#[derive(Default)]
struct ChunkOutput<'a> {
    /// The files that have been built already, and the pieces of those that must wait for other specs.
    batch: PieceBatch<'a>,
    findings: Vec<Finding>,
    /// The hosts from which a settings spec was withheld, so that they lack its `deny` rules.
    hosts_missing_a_deny: Vec<&'a HostId>,
}

impl ChunkOutput<'_> {
    /// Adds the output of the specs that follow.
    fn append(&mut self, mut other: Self) {
        self.batch.append(other.batch);
        self.findings.append(&mut other.findings);
        self.hosts_missing_a_deny.append(&mut other.hosts_missing_a_deny);
    }
}

impl<'a> Pipeline<'a> {
    /// Prepares to translate specs for all the hosts of a project.
    pub(super) fn new(
        project: &'a Project,
        contexts: &'a [HostContext<'a>],
        loss_policy: &'a LossPolicy,
        is_barred: IsBarredPath<'a>,
    ) -> Self {
        Self { project, loss_policy, is_barred, count_step: || {}, contexts, local_contexts: OnceCell::new() }
    }

    /// Makes the pipeline call `count_step` for each spec.
    pub(super) fn counting_with(self, count_step: fn()) -> Self {
        Self { count_step, ..self }
    }

    /// Returns the artifacts of `specs` and of the routes that need no spec, in order of path.
    ///
    /// The first attempt assumes that a file which is named after a spec belongs to that spec alone, and
    /// builds it right away. In the rare project where two specs lead to one such file, that attempt is
    /// thrown away, and a second one builds every file after all the specs have been translated.
    pub(super) fn run(&self, specs: &[&Spec], findings: &mut Vec<Finding>) -> Vec<Artifact> {
        // `None` stands for the routes that run once, with no spec.
        let mut inputs = Vec::with_capacity(specs.len() + 1);
        inputs.push(None);
        inputs.extend(specs.iter().copied().map(Some));

        let round_size = CHUNK_SIZE * CHUNKS_PER_ROUND * rayon::current_num_threads();
        for timing in [BuildTiming::WithEachSpec, BuildTiming::AfterAllSpecs] {
            let mut output = ChunkOutput::default();
            for round in inputs.chunks(round_size) {
                let chunks = round.par_chunks(CHUNK_SIZE).with_max_len(1);
                for chunk_output in
                    chunks.map(|chunk| self.translate_chunk(chunk, timing)).collect::<Vec<_>>()
                {
                    output.append(chunk_output);
                }
            }
            if let Some(mut translation) = self.finish(output) {
                // The new findings may be many, so move the earlier ones into their list rather than the reverse.
                translation.findings.splice(..0, findings.drain(..));
                *findings = translation.findings;
                return translation.artifacts;
            }
        }
        Vec::new()
    }

    fn translate_chunk<'s>(&'s self, specs: &[Option<&'s Spec>], timing: BuildTiming) -> ChunkOutput<'s> {
        let jobs_by_spec: Vec<Vec<HostJob>> = specs.iter().map(|spec| self.run_jobs(*spec)).collect();
        let mut output = ChunkOutput::default();
        for mut jobs in jobs_by_spec {
            for job in &mut jobs {
                if job.is_refused() && job.spec.is_some_and(|spec| spec.kind == Kind::Settings) {
                    output.hosts_missing_a_deny.push(&job.context.host.id);
                }
                output.findings.append(&mut job.findings);
            }
            output.batch.add_spec(self.project, jobs.into_iter().flat_map(|job| job.pieces), timing);
        }
        output
    }

    /// Translates one spec, and returns one job for each host.
    fn run_jobs<'s>(&'s self, spec: Option<&'s Spec>) -> Vec<HostJob<'s>> {
        (self.count_step)();
        let mut jobs = match spec {
            Some(spec) if spec.layer == Layer::Local => self.run_local_jobs(spec),
            _ => HostJob::run_for_all_hosts(self.contexts, spec, self.loss_policy),
        };
        doubles::skip_duplicate_copies(&mut jobs, self.loss_policy);
        doubles::drop_needless_pointers(&mut jobs);
        doubles::report_extra_copies(&mut jobs, self.loss_policy);
        jobs
    }

    fn run_local_jobs<'s>(&'s self, spec: &'s Spec) -> Vec<HostJob<'s>> {
        let mut jobs = Vec::new();
        for (usual, local) in self.contexts.iter().zip(self.local_contexts()) {
            // A local spec that changes a shared one goes to the shared one's file. In a host's local file it
            // would stand beside its parent, and not replace it.
            let needs_usual_files = spec.parent.is_some() || self.lives_in_private_file(spec, usual.host);
            let context = if needs_usual_files { usual } else { local };
            jobs.push(HostJob::run_local(context, spec, self.loss_policy, self.is_barred));
        }
        jobs
    }

    /// Returns whether a spec names a native file that is neither the team's nor one of the host's local files.
    fn lives_in_private_file(&self, spec: &Spec, host: &Host) -> bool {
        let mut files = spec.adoption.files_of(&host.id);
        files.any(|file| !(self.is_barred)(&file.path) && host.local_files().all(|local| local != file.path))
    }

    fn local_contexts(&self) -> &[HostContext<'a>] {
        self.local_contexts.get_or_init(|| {
            let hosts = self.project.hosts.iter().map(|host| host.local.as_deref().unwrap_or(host));
            HostContext::for_hosts(self.project, hosts)
        })
    }

    /// Builds the remaining files. Returns `None` if a file that was built early turns out to be shared.
    fn finish(&self, output: ChunkOutput) -> Option<Translation> {
        let ChunkOutput { mut batch, mut findings, hosts_missing_a_deny } = output;
        batch.withhold_allow_rules(&hosts_missing_a_deny);
        let mut assembled = assemble::assemble(self.project, batch)?;
        self.loss_policy.apply(&mut assembled.findings);
        findings.append(&mut assembled.findings);
        Some(Translation { artifacts: assembled.artifacts, findings })
    }
}
