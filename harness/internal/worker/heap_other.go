//go:build !linux

package worker

func preferHugePages(int) {}
