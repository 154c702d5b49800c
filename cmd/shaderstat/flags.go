package main

import (
	"errors"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
)

// Paragraphs that the help of several commands has.
const (
	pathHelp = `A PATH is a .spv file, a Fossilize .foz archive, a source (GLSL, HLSL,
.shader_test, .spvasm), a folder to search for them, or a corpus file. That is a
shaderstat.toml, which lists the sources below it with their permutations, entry
points and front end. With no PATH, the built-in corpus is used. git:REV:PATH is
a PATH at a revision. APP=PATH puts all of a PATH in one app, and {folder}=PATH
makes each folder in it an app.`

	configHelp = `A configuration C is "default", a list of settings such as wave=32,dot=any (see
"shaderstat options"), a revision such as git:HEAD or worktree, a driver such as
vulkan:radeon,RADV_DEBUG=nongg, or a TOML file.`

	runHelp = `A run is given by its number, or by a name, which means the latest run that has
it. If that one did not finish, the name is an error.`

	failOnHelp = "exit with status 1 past any of the `LIMITS`, such as 'Instrs>0.5%,lost' or @FILE"

	fileHelp = `A result file is a CSV of fossilize-replay or a log of shader-db's run. It may be
compressed with gzip or zstd, and - is the standard input.`
)

func addDBFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("db", db.DefaultPath, "the database `FILE`")
}

// runOnDB gives a command the flag --db, and runs it on that database, which must exist.
func runOnDB(cmd *cobra.Command, run func(d *db.DB, args []string) error) *cobra.Command {
	path := addDBFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		d, err := db.Open(*path)
		if err != nil {
			return err
		}
		defer d.Close()
		return run(d, args)
	}
	return cmd
}

// runOnRuns is like runOnDB, for a command whose arguments are runs or result files.
func runOnRuns(cmd *cobra.Command, run func([]*db.Run) error) *cobra.Command {
	path := addDBFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, refs []string) error {
		runs, err := loadRuns(*path, refs)
		if err != nil {
			return err
		}
		return run(runs)
	}
	return cmd
}

// corpusFlags are those of the commands that compile a corpus.
type corpusFlags struct {
	unmeasured bool // a driver need give no statistics
	db         *string
	jobs       int
	timeout    time.Duration
	memoryMiB  int64
	noCache    bool

	// Only some of the commands have these.
	repeats uint8
	keep    bool   // the listings
	sources string // the revision whose sources are compared with the working tree
	shard   db.Shard
	cluster *clusterFlags
}

func addCorpusFlags(cmd *cobra.Command) *corpusFlags {
	f := addWorkerFlags(cmd)
	f.db = addDBFlag(cmd)
	return f
}

// addWorkerFlags is for a command that stores nothing.
func addWorkerFlags(cmd *cobra.Command) *corpusFlags {
	f := new(corpusFlags)
	cmd.PreRunE = func(*cobra.Command, []string) error { return f.check() }
	cmd.Flags().IntVarP(&f.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "compile in `N` worker processes, and keep to about that many cores")
	cmd.Flags().DurationVar(&f.timeout, "timeout", harness.DefaultTimeout, "give up on a shader after this `TIME`")
	cmd.Flags().Int64Var(&f.memoryMiB, "memory", harness.DefaultMemory>>20, "give up on a shader that needs more `MiB`")
	cmd.Flags().BoolVar(&f.noCache, "no-cache", false, "use no cache: convert sources, build revisions and compile again")
	return f
}

func (f *corpusFlags) workers() harness.Workers {
	return harness.Workers{Unmeasured: f.unmeasured, Count: f.jobs, Timeout: f.timeout, Memory: f.memoryMiB << 20}
}

func (f *corpusFlags) check() error {
	switch {
	case f.jobs < 1:
		return errors.New("-j must be at least 1")
	case f.timeout <= 0 || f.timeout > 1000*time.Hour:
		return errors.New("--timeout must be more than zero, and at most 1000h")
	case f.memoryMiB < 32 || f.memoryMiB > 1<<24:
		return errors.New("--memory is in MiB, from 32 to 16777216")
	}
	return nil
}
