-- AlterTable
ALTER TABLE "Runner" ADD COLUMN     "connections" INTEGER NOT NULL DEFAULT 0;
