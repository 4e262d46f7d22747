"""Hands Up!: who sees the theft first?"""
