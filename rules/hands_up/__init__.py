"""The rules of Hands Up!"""
