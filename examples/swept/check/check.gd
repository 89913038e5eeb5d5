# Godot 3, from the folder above: carom vectors > vectors.json && godot3-server -s check/check.gd
extends SceneTree

const Swept: GDScript = preload("../swept.gd")

func vector(pair: Array) -> Vector2:
	return Vector2(pair[0], pair[1])

func is_near(got: Vector2, wanted: Array, tolerance: float) -> bool:
	return got.distance_to(vector(wanted)) <= tolerance * (1.0 + vector(wanted).length())

func _init() -> void:
	var file: File = File.new()
	file.open("vectors.json", File.READ)
	var all: Dictionary = parse_json(file.get_as_text())
	var passed: int = 0
	for it in all.vectors:
		var obstacles: Array = []
		for obstacle in it.obstacles:
			obstacles.append({"a": vector(obstacle.a), "b": vector(obstacle.b), "radius": obstacle.radius})
		var got: Dictionary = Swept.advance(vector(it.position), vector(it.velocity), it.radius, it.dt, obstacles)
		if (is_near(got.position, it.expected.position, all.tolerance.f32)
				and is_near(got.velocity, it.expected.velocity, all.tolerance.f32) and got.hits.size() == it.expected.bounces
				and (got.hits.empty() or got.velocity.dot(got.hits.back().normal) >= 0.0)):
			passed += 1
		else:
			print(it.name, ": got ", got)
	print(passed, " of ", all.vectors.size(), " vectors pass")
	quit(0 if passed == all.vectors.size() else 1)
